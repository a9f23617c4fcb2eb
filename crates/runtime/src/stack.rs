//! Reading the frames of generated code, and the calls that they stand for once inlining is undone.

use std::cell::Cell;
use std::ptr::NonNull;

use camshaft_abi::frame::{self, Marker, argument_word};
use camshaft_bytecode::{Instruction, Register};
use camshaft_heap::Gc;

use crate::code::FunctionCode;
use crate::feedback::FeedbackVector;
use crate::realm::Realm;
use crate::tiering::OptimizedCode;
use crate::{Function, Location, NativeFunction, Value, Vm};

/// A frame that is on the stack, for as long as this is held.
#[derive(Clone, Copy)]
pub(crate) struct Frame(NonNull<Cell<u64>>);

#[derive(Clone, Copy)]
pub(crate) enum FrameKind {
    /// Tier 0 or tier 1.
    Bytecode(Gc<FeedbackVector>),
    Optimized(Gc<OptimizedCode>),
    Other,
}

impl Frame {
    fn at(address: u64) -> Option<Frame> {
        NonNull::new(std::ptr::with_exposed_provenance_mut(address as usize)).map(Frame)
    }

    pub(crate) fn address(self) -> usize {
        self.0.addr().get()
    }

    #[inline(always)]
    pub(crate) fn word(&self, offset: i32) -> &Cell<u64> {
        // SAFETY: callers give offsets within the frame or its arguments.
        unsafe { self.0.byte_offset(offset as isize).as_ref() }
    }

    pub(crate) fn register(&self, register: Register) -> &Cell<u64> {
        self.word(8 * register.word())
    }

    /// A slot that holds a value.
    #[inline(always)]
    pub(crate) fn value(self, offset: i32) -> Value {
        // SAFETY: the frame keeps its values alive.
        unsafe { Value::from_bits(self.word(offset).get()) }.expect("the slot has a value")
    }

    #[inline(always)]
    pub(crate) fn callee(self) -> Value {
        self.value(frame::CALLEE)
    }

    pub(crate) fn function(self) -> Gc<Function> {
        self.callee().downcast().expect("the frame is a closure's")
    }

    #[inline(always)]
    pub(crate) fn receiver(self) -> Value {
        self.value(frame::THIS)
    }

    /// The arguments as they were passed, provided that no parameter has been assigned.
    #[inline(always)]
    pub(crate) fn arguments(&self) -> &[Value] {
        let count = argument_word::count(self.word(frame::ARGUMENT_WORD).get());
        // SAFETY: the caller wrote that many values, and the frame's code is not running.
        unsafe { std::slice::from_raw_parts(self.0.byte_offset(frame::ARGUMENTS as isize).cast().as_ptr(), count) }
    }

    #[inline(always)]
    pub(crate) fn is_construct(self) -> bool {
        self.word(frame::ARGUMENT_WORD).get() & argument_word::CONSTRUCT != 0
    }

    pub(crate) fn position(self) -> u32 {
        self.word(frame::POSITION).get() as u32
    }

    #[inline]
    pub(crate) fn kind(self) -> FrameKind {
        if self.word(frame::OWNER).get() <= Marker::Stub as u64 {
            return FrameKind::Other;
        }
        let owner = self.value(frame::OWNER);
        owner
            .downcast()
            .map(FrameKind::Bytecode)
            .or(owner.downcast().map(FrameKind::Optimized))
            .expect("a frame has an owner")
    }

    /// The instruction that a frame of tier 0 or 1 is at.
    pub(crate) fn instruction(self) -> Instruction {
        let code = self.function().code;
        code.bytecode().instruction_at(self.position().wrapping_sub(code.address_of(0) as u32))
    }

    fn caller(self) -> Option<Frame> {
        let is_entry = self.word(frame::OWNER).get() == Marker::Entry as u64;
        Frame::at(self.word(if is_entry { frame::POSITION } else { 0 }).get())
    }

    /// The realm of the functions that this frame holds.
    pub(crate) fn realm(self) -> Option<Gc<Realm>> {
        if self.word(frame::OWNER).get() == Marker::Native as u64 {
            return self.callee().downcast::<NativeFunction>().map(|function| function.realm);
        }
        (!matches!(self.kind(), FrameKind::Other)).then(|| self.function().code.realm)
    }

    /// The calls that this frame holds, innermost first.
    pub(crate) fn activations(self) -> impl Iterator<Item = Activation> {
        let (mut plain, mut inlined) = (None, None);
        match self.kind() {
            FrameKind::Bytecode(_) => {
                let code = self.function().code;
                let offset = self.position().wrapping_sub(code.address_of(0) as u32);
                plain = Some(Activation { code, offset, is_construct: self.is_construct() });
            }
            FrameKind::Optimized(code) => inlined = Some(code.activations(self)),
            FrameKind::Other => {}
        }
        plain.into_iter().chain(inlined.into_iter().flatten())
    }

    /// Whether this frame holds a call of `function`. An inlined call is known only by its code, which closures share.
    pub(crate) fn is_running(self, function: Gc<Function>) -> bool {
        let Some(inlined) = self.activations().count().checked_sub(1) else { return false };
        self.function() == function || self.activations().take(inlined).any(|each| each.code == function.code)
    }
}

/// A call of a closure that has not returned.
#[derive(Clone, Copy)]
pub(crate) struct Activation {
    pub code: Gc<FunctionCode>,
    pub offset: u32,
    pub is_construct: bool,
}

impl Activation {
    pub(crate) fn location(&self) -> Location {
        let position = self.code.bytecode().positions.position_at(self.offset).unwrap_or(self.code.literal.span.start);
        Location { source: self.code.source.clone(), position }
    }
}

impl Vm {
    /// The frame that called the runtime.
    #[inline(always)]
    pub(crate) fn top_frame(&self) -> Frame {
        Frame::at(self.context.top_frame as u64).expect("generated code is running")
    }

    /// Innermost first.
    pub(crate) fn frames(&self) -> impl Iterator<Item = Frame> + use<> {
        std::iter::successors(Frame::at(self.context.top_frame as u64), |frame| frame.caller())
    }

    /// Where a frame of tier 0 or 1 goes on when its call returns. The two tiers' frames differ in nothing else.
    pub(crate) fn return_address_into(&self, frame: Frame) -> usize {
        let callee = self.frames().find(|callee| callee.word(0).get() == frame.address() as u64);
        let below = -(frame.function().code.frame_size.get() as i32) - 8;
        callee.map_or_else(|| frame.word(below).get(), |callee| callee.word(frame::RETURN_ADDRESS).get()) as usize
    }

    pub(crate) fn top_activation(&self) -> Option<Activation> {
        self.frames().find_map(|frame| frame.activations().next())
    }

    /// What a stack trace shows.
    pub(crate) fn visible_activations(&self) -> impl Iterator<Item = Activation> + use<> {
        self.frames().flat_map(Frame::activations).filter(|activation| !activation.code.source.is_builtin)
    }

    /// Whether the code that called the runtime is strict.
    pub(crate) fn is_strict(&self) -> bool {
        self.top_activation().is_some_and(|activation| {
            let spans = &activation.code.bytecode().strict_spans;
            activation.code.literal.is_strict || spans.iter().any(|span| span.contains(&activation.location().position))
        })
    }
}
