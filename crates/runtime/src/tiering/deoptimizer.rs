//! Deoptimization: rebuilding interpreter frames from an optimized one, those of inlined calls included.

use std::hash::BuildHasher;
use std::time::Instant;

use camshaft_abi::calls::Stub;
use camshaft_abi::deopt::{Destination, Exit, Reason, Site};
use camshaft_abi::frame::{self, Marker, argument_word, outgoing_size};
use camshaft_abi::value;
use camshaft_bytecode::{Register, SlotKind};
use camshaft_heap::Gc;

use super::frame_trace::{RebuiltFrame, Translation};
use super::reports::Bailout;
use super::{OptimizedCode, resume};
use crate::code::FunctionCode;
use crate::stack::{Activation, Frame, FrameKind};
use crate::{Completion, Throw, Value, Vm};

/// An instruction at which speculation has failed.
pub(super) struct Failure {
    pub offset: u32,
    /// What the instruction's feedback was then. If it is the same later, the failure taught it nothing.
    pub fingerprint: u64,
    pub reason: Reason,
    pub count: u32,
    /// A guard that was moved to this loop head failed.
    pub was_hoisted: bool,
}

impl FunctionCode {
    pub(super) fn feedback_fingerprint(&self, offset: u32) -> u64 {
        let instruction = self.bytecode().instruction_at(offset);
        let Some((slot, kind)) = instruction.slot().zip(instruction.opcode.slot_kind()) else { return 0 };
        let (slot, hasher) = (self.feedback.get().slot(slot), foldhash::fast::FixedState::default());
        let entries = || {
            slot.entries()
                .map(|entry| hasher.hash_one((entry.shape, entry.action, entry.flags, entry.new_shape, entry.data)))
        };
        match kind {
            SlotKind::LoadProperty | SlotKind::StoreProperty | SlotKind::LoadElement | SlotKind::StoreElement => {
                entries().fold(slot.word(0).get(), u64::wrapping_add)
            }
            SlotKind::ObjectLiteral => hasher.hash_one([0, 8].map(|offset| slot.word(offset).get())),
            _ => slot.word(0).get(),
        }
    }

    fn note_failure(&self, offset: u32, reason: Reason, was_hoisted: bool) {
        let (mut failures, fingerprint) = (self.tiers.failures.borrow_mut(), self.feedback_fingerprint(offset));
        match failures.iter_mut().find(|failure| (failure.offset, failure.was_hoisted) == (offset, was_hoisted)) {
            Some(failure) => *failure = Failure { fingerprint, reason, count: failure.count + 1, ..*failure },
            None => failures.push(Failure { offset, fingerprint, reason, count: 1, was_hoisted }),
        }
    }
}

/// The words below the outermost frame pointer, highest first, as they are going to be.
struct Image<'a> {
    outermost: Frame,
    words: &'a mut Vec<u64>,
}

impl Image<'_> {
    fn bottom(&self) -> usize {
        self.outermost.address() - 8 * self.words.len()
    }

    fn reserve(&mut self, bytes: u32) {
        self.words.resize(self.words.len() + bytes as usize / 8, value::UNDEFINED);
    }

    fn write(&mut self, frame: usize, offset: i32, word: u64) {
        let from_outermost = (frame as isize + offset as isize) - self.outermost.address() as isize;
        match usize::try_from(-from_outermost / 8 - 1) {
            Ok(index) => self.words[index] = word,
            Err(_) => self.outermost.word(from_outermost as i32).set(word),
        }
    }

    fn write_register(&mut self, frame: usize, register: Register, word: u64) {
        self.write(frame, 8 * register.word(), word);
    }

    /// Pushes what a call would have, given its callee, receiver and arguments. Returns the callee's frame pointer.
    fn push_call(&mut self, caller: usize, return_address: usize, passed: &[u64], parameter_count: u32) -> usize {
        // A `new` needs its receiver afterwards, and the callee may assign its own slots.
        self.words.extend([passed[1]; 2]);
        self.reserve(outgoing_size(parameter_count.max(passed.len() as u32 - 2)));
        self.words.extend([return_address as u64, caller as u64]);
        let frame = self.bottom();
        passed[1..].iter().zip(0..).for_each(|(&word, index)| self.write(frame, frame::THIS + 8 * index, word));
        frame
    }
}

impl Vm {
    /// Takes the top frame from its code, so that invalidating that code leaves the frame alone.
    fn abandon_top_frame(&mut self) -> (Frame, Gc<OptimizedCode>) {
        let frame = self.top_frame();
        let FrameKind::Optimized(code) = frame.kind() else { unreachable!("only optimized code deoptimizes") };
        frame.word(frame::OWNER).set(Marker::Stub as u64);
        (frame, code)
    }

    /// Builds the frames for a site, and has the innermost resume at the offset that `finish` gives. Nothing here
    /// collects, so the values are safe in Rust's memory until they are back on the stack.
    fn rebuild_frames(
        &mut self,
        frame: Frame,
        code: Gc<OptimizedCode>,
        site: &Site,
        bailout: Bailout,
        finish: impl FnOnce(Activation, &mut dyn FnMut(Register, Value)) -> u32,
    ) {
        let started = self.options.traces.deoptimized_frames.then(Instant::now);
        let listed = &code.metadata().values[site.values.start as usize..site.values.end as usize];
        let values = self.recover_values(frame, &code, listed);
        let activations: Vec<(u32, Activation)> = code.activations_at(site, frame).collect();
        let return_address = self.context.stubs[Stub::FinishInlinedCall as usize];

        self.tiering.image.clear();
        let mut image = Image { outermost: frame, words: &mut self.tiering.image };
        let (mut pointer, mut next, mut rebuilt) = (frame.address(), 0, Vec::new());
        for &(index, activation) in activations.iter().rev() {
            let (function, bytecode) = (code.metadata().functions[index as usize], activation.code.bytecode());
            let (mut callee, mut word) = (frame.word(frame::CALLEE).get(), frame.word(frame::ARGUMENT_WORD).get());
            let first = next;
            if function.caller.is_some() {
                let passed = &values[next..][..2 + function.argument_count as usize];
                pointer = image.push_call(pointer, return_address, passed, bytecode.parameter_count);
                (callee, word) =
                    (passed[0], argument_word::new(function.argument_count) | u64::from(function.is_construct));
                next += passed.len();
            }
            image.reserve(activation.code.frame_size.get());
            image.write(pointer, frame::CALLEE, callee);
            image.write(pointer, frame::ARGUMENT_WORD, word);
            image.write(pointer, frame::OWNER, activation.code.feedback.get().address() as u64);
            image.write(
                pointer,
                frame::POSITION,
                activation.code.address_of(bytecode.instruction_at(activation.offset).opcode_offset()) as u64,
            );
            while let Some(&(Destination::Register(register), _)) = listed.get(next) {
                image.write_register(pointer, bytecode.register_at(register.into()), values[next]);
                next += 1;
            }
            rebuilt.extend(started.map(|_| RebuiltFrame { activation, pointer, inputs: first..next }));
        }
        let innermost = activations[0].1;
        let offset = finish(innermost, &mut |register, value| image.write_register(pointer, register, value.bits()));
        image.words.reverse();
        self.resume_at(pointer, innermost.code, offset);
        if let Some(started) = started {
            Translation { vm: self, outermost: frame, listed, values: &values, frames: &rebuilt }
                .print(bailout, offset, started);
        }
        self.context.resume.image = self.tiering.image.as_ptr().expose_provenance();
        self.context.resume.image_size = 8 * self.tiering.image.len();
    }

    /// A guard has failed, and the interpreter starts its instruction again.
    pub(crate) fn deoptimize_at_exit(&mut self, exit: u32) -> Completion<()> {
        let (frame, code) = self.abandon_top_frame();
        let Exit { site, reason, is_hoisted } = &code.metadata().exits[exit as usize];
        let (_, innermost) = code.activations_at(site, frame).next().expect("a site is in some function");
        let bailout = Bailout::Eager(exit, *reason);
        self.report_bailout(&code, frame, bailout, innermost);
        match reason {
            Reason::Stress => self.context.deopt_countdown = self.options.deopt_interval.unwrap_or(0).into(),
            Reason::Interrupt => {}
            _ => {
                innermost.code.note_failure(innermost.offset, *reason, *is_hoisted);
                if code.is_valid.get() {
                    self.note_setback(code.owner);
                }
                code.discard(self);
            }
        }
        self.rebuild_frames(frame, code, site, bailout, |activation, _| activation.offset);
        self.poll_interrupt()
    }

    /// A call has returned to code that was invalidated meanwhile, or has thrown into a `try`.
    pub(crate) fn deoptimize_after_call(&mut self, result: Option<Value>) -> Completion<()> {
        let (frame, code) = self.abandon_top_frame();
        let call = &code.metadata().calls[frame.position() as usize];
        let bailout = if code.is_valid.get() { Bailout::Threw } else { Bailout::Invalidated };
        code.activations(frame).take(1).for_each(|innermost| self.report_bailout(&code, frame, bailout, innermost));
        if code.is_valid.get() {
            // The handler is about to run, so the next code will have it.
            self.note_setback(code.owner);
            code.discard(self);
        }
        let receiver = || frame.value(-(code.frame_size() as i32));
        self.rebuild_frames(frame, code, &call.site, bailout, |activation, write| {
            match result.filter(|_| call.completes) {
                Some(result) => resume::complete(
                    activation.code.bytecode().instruction_at(activation.offset),
                    result,
                    receiver,
                    write,
                ),
                None => activation.offset,
            }
        });
        result.map(|_| ()).ok_or(Throw(()))
    }
}
