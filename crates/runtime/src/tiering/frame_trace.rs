//! Printing what a deoptimization read from the optimized frame, and the frames that it made of that.

use std::ops::Range;
use std::time::Instant;

use camshaft_abi::deopt::{Destination, Location, Representation};
use camshaft_abi::frame::{self, argument_word};
use camshaft_masm::{Fpr, Gpr};

use super::reports::{Bailout, milliseconds};
use crate::options::show;
use crate::stack::{Activation, Frame};
use crate::{Value, Vm};

pub(super) struct RebuiltFrame {
    pub activation: Activation,
    pub pointer: usize,
    /// Its share of the site's values.
    pub inputs: Range<usize>,
}

/// A deoptimization whose frames are in the runtime's image, about to be copied to the stack.
pub(super) struct Translation<'a> {
    pub vm: &'a Vm,
    pub outermost: Frame,
    pub listed: &'a [(Destination, Location)],
    pub values: &'a [u64],
    /// Outermost first.
    pub frames: &'a [RebuiltFrame],
}

fn from_pointer(offset: i32) -> String {
    format!("[fp {} {}]", if offset < 0 { '-' } else { '+' }, offset.abs())
}

fn describe(location: Location) -> String {
    let (place, representation) = match location {
        Location::Constant(_) => return "constant".into(),
        Location::Virtual(_) => return "its fields (it was never allocated)".into(),
        Location::Stack(representation, offset) => (from_pointer(offset), representation),
        Location::Register(Representation::Float64, index) => (Fpr::from_index(index).name(), Representation::Float64),
        Location::Register(representation, index) => (Gpr::from_index(index).name(), representation),
    };
    if representation == Representation::Tagged { place } else { format!("{place} ({representation:?})") }
}

impl Translation<'_> {
    /// `resumed` is the bytecode offset at which the innermost frame goes on.
    pub(super) fn print(&self, bailout: Bailout, resumed: u32, started: Instant) {
        let took = milliseconds(started.elapsed());
        let Some(innermost) = self.frames.last() else { return };
        show!(self.vm, "    ;;; deoptimize at <{}>, {}", innermost.activation.location(), bailout.reason());
        self.frames.iter().for_each(|frame| self.print_inputs(frame));
        self.frames.iter().for_each(|frame| self.print_output(frame));
        show!(
            self.vm,
            "[bailout end. resuming {} at bytecode offset {resumed}, took {took} ms]",
            innermost.activation.code.brief()
        );
    }

    fn show(&self, bits: u64) -> String {
        // SAFETY: callers pass live registers and passed values, and nothing has been collected since they were read.
        self.vm.brief(unsafe { Value::from_bits(bits) })
    }

    fn word(&self, frame: &RebuiltFrame, offset: i32) -> u64 {
        let (image, from_outermost) =
            (&self.vm.tiering.image, frame.pointer.wrapping_sub(self.outermost.address()) as i32 + offset);
        if from_outermost < 0 {
            image[image.len() - (-from_outermost / 8) as usize]
        } else {
            self.outermost.word(from_outermost).get()
        }
    }

    fn print_inputs(&self, frame: &RebuiltFrame) {
        let Activation { code, offset, .. } = frame.activation;
        let count = argument_word::count(self.word(frame, frame::ARGUMENT_WORD));
        show!(
            self.vm,
            "  reading input frame {} => bytecode_offset={offset}, args={}; inputs:",
            code.label(),
            1 + count
        );
        for (position, index) in frame.inputs.clone().enumerate() {
            let (destination, location) = self.listed[index];
            let role = match (destination, position) {
                (Destination::Register(register), _) => {
                    code.bytecode().name_of(code.bytecode().register_at(register.into()))
                }
                (_, 0) => "callee".into(),
                (_, 1) => "receiver".into(),
                _ => format!("argument {}", position - 2),
            };
            show!(self.vm, "{index:7}: {} ; {role}, from {}", self.show(self.values[index]), describe(location));
        }
    }

    fn print_output(&self, frame: &RebuiltFrame) {
        let Activation { code, offset, .. } = frame.activation;
        let (bytecode, word) = (code.bytecode(), |offset| self.word(frame, offset));
        show!(
            self.vm,
            "  translating interpreted frame {} => bytecode_offset={offset}, frame_size={}",
            code.label(),
            code.frame_size.get()
        );
        let count = argument_word::count(word(frame::ARGUMENT_WORD));
        let mut slots = vec![
            (frame::RETURN_ADDRESS, format!("{:#x} ; caller's pc", word(frame::RETURN_ADDRESS))),
            (0, format!("{:#x} ; caller's fp", word(0))),
            (frame::CALLEE, format!("{} ; function", self.show(word(frame::CALLEE)))),
            (frame::ARGUMENT_WORD, format!("{count} ; argument count")),
            (frame::OWNER, format!("{} ; feedback vector", self.show(word(frame::OWNER)))),
            (frame::POSITION, format!("{:#x} ; bytecode address", word(frame::POSITION))),
        ];
        for index in frame.inputs.clone() {
            let Destination::Register(register) = self.listed[index].0 else { continue };
            let register = bytecode.register_at(register.into());
            let value = self.show(word(8 * register.word()));
            slots.push((8 * register.word(), format!("{value} ; {} (input #{index})", bytecode.name_of(register))));
        }
        // An inlined call's receiver and arguments are put back where its caller would have passed them.
        let passed = frame.inputs.clone().filter(|&index| self.listed[index].0 == Destination::Passed).skip(1);
        for (index, offset) in passed.zip((frame::THIS..).step_by(8)) {
            if slots.iter().all(|&(taken, _)| taken != offset) {
                slots.push((offset, format!("{} ; as passed (input #{index})", self.show(word(offset)))));
            }
        }
        slots.sort_by_key(|&(offset, _)| std::cmp::Reverse(offset));
        for (offset, contents) in slots {
            show!(
                self.vm,
                "    {:#x}: {:9} <- {contents}",
                frame.pointer.wrapping_add_signed(offset as isize),
                from_pointer(offset)
            );
        }
    }
}
