//! The natives: what `%Name(...)` does.

use std::borrow::Cow;

use camshaft_abi::cell::ElementsKind::Dense;
use camshaft_abi::cell::{CellType, ElementsKind, TypedKind};
use camshaft_abi::layout::store::COPY_ON_WRITE;
use camshaft_abi::value::FieldType;
use camshaft_heap::{Gc, Generation};

use self::Native::*;
use crate::code::FunctionCode;
use crate::shape::Mode;
use crate::stack::{Frame, FrameKind};
use crate::tiering::Invalidation;
use crate::{Completion, Function, Object, Tier, Value, Vm};

/// The bits of `%GetOptimizationStatus`, which are V8's.
mod status {
    pub const FUNCTION: i32 = 1;
    pub const NEVER_OPTIMIZE: i32 = 1 << 1;
    /// Optimized, and by the top tier.
    pub const OPTIMIZED: i32 = 1 << 3 | 1 << 5;
    pub const INTERPRETED: i32 = 1 << 6;
    pub const MARKED: i32 = 1 << 7;
    pub const BEING_OPTIMIZED: i32 = 1 << 9;
    pub const EXECUTING: i32 = 1 << 10;
    pub const TOP_FRAME_OPTIMIZED: i32 = 1 << 11;
    pub const BASELINE: i32 = 1 << 14;
    pub const TOP_FRAME_INTERPRETED: i32 = 1 << 15;
    pub const TOP_FRAME_BASELINE: i32 = 1 << 16;
    pub const LAZY: i32 = 1 << 17;
}

#[derive(Clone, Copy)]
enum Native {
    /// Does something to a function.
    Command(fn(&mut Vm, Gc<FunctionCode>) -> Completion<()>),
    /// The same, but V8's scripts may add this word, which makes no difference here.
    CommandWithMode(fn(&mut Vm, Gc<FunctionCode>) -> Completion<()>, &'static str),
    /// Asks something about an object.
    Question(fn(&Vm, Gc<Object>) -> bool),
    HasElements(fn(ElementsKind) -> bool),
    HasTypedElements(TypedKind),
    /// With the least and the most arguments that it takes.
    Other(usize, usize, fn(&mut Vm, &[Value]) -> Result<Value, &'static str>),
}

static NATIVES: &[(&str, Native)] = &[
    ("EnsureFeedbackVectorForFunction", Command(Vm::ensure_feedback)),
    ("PrepareFunctionForOptimization", CommandWithMode(Vm::ensure_feedback, "allow heuristic optimization")),
    ("OptimizeFunctionOnNextCall", CommandWithMode(Vm::mark_for_next_call, "concurrent")),
    ("CompileBaseline", Command(Vm::request_baseline)),
    (
        "NeverOptimizeFunction",
        Command(|vm, code| {
            vm.never_optimize(code);
            Ok(())
        }),
    ),
    (
        "DeoptimizeFunction",
        Command(|vm, code| {
            vm.deoptimize_function(code);
            Ok(())
        }),
    ),
    (
        "ClearFunctionFeedback",
        Command(|vm, code| {
            vm.clear_feedback(code);
            Ok(())
        }),
    ),
    ("HasFastProperties", Question(|vm, object| object.shape(vm).traits.mode == Mode::Fast)),
    (
        "HasCowElements",
        Question(|vm, object| object.elements(vm).capacity() > 0 && object.elements(vm).header().has(COPY_ON_WRITE)),
    ),
    ("HasSloppyArgumentsElements", Question(|_, object| object.cell_type() == CellType::MappedArguments)),
    ("HasSmiElements", HasElements(|kind| matches!(kind, Dense { contents: FieldType::Smi, .. }))),
    ("HasDoubleElements", HasElements(|kind| matches!(kind, Dense { contents: FieldType::Number, .. }))),
    ("HasObjectElements", HasElements(|kind| matches!(kind, Dense { contents: FieldType::Any, .. }))),
    (
        "HasSmiOrObjectElements",
        HasElements(|kind| matches!(kind, Dense { contents: FieldType::Smi | FieldType::Any, .. })),
    ),
    ("HasHoleyElements", HasElements(|kind| matches!(kind, Dense { holey: true, .. }))),
    ("HasPackedElements", HasElements(|kind| matches!(kind, Dense { holey: false, .. }))),
    ("HasFastPackedElements", HasElements(|kind| matches!(kind, Dense { holey: false, .. }))),
    ("HasFastElements", HasElements(|kind| matches!(kind, Dense { .. }))),
    ("HasDictionaryElements", HasElements(|kind| kind == ElementsKind::Dictionary)),
    (
        "DebugPrint",
        Other(1, 1, |vm, arguments| {
            vm.debug_print(arguments[0]);
            Ok(arguments[0])
        }),
    ),
    ("IsSmi", Other(1, 1, |_, arguments| Ok(arguments[0].as_smi().is_some().into()))),
    (
        "HaveSameMap",
        Other(2, 2, |_, arguments| {
            let (a, b) = arguments[0].as_object().zip(arguments[1].as_object()).ok_or("two objects")?;
            Ok((a.shape_id() == b.shape_id()).into())
        }),
    ),
    (
        "CollectGarbage",
        Other(0, 1, |vm, _| {
            vm.collect(Generation::Full);
            Ok(Value::UNDEFINED)
        }),
    ),
    (
        "GetOptimizationStatus",
        Other(1, 1, |vm, arguments| {
            let function = arguments[0].as_callable().ok_or("a function")?;
            Ok((status::FUNCTION | function.downcast().map_or(0, |function| vm.status_of(function))).into())
        }),
    ),
    (
        "OptimizeOsr",
        Other(0, 1, |vm, arguments| {
            let depth = arguments.first().map_or(Some(0), |depth| usize::try_from(depth.as_smi()?).ok());
            let frame = depth.and_then(|depth| vm.frames_of_calls().nth(depth)).ok_or("the depth of a frame")?;
            vm.mark_for_next_loop(frame);
            Ok(Value::UNDEFINED)
        }),
    ),
    (
        "DeoptimizeNow",
        Other(0, 0, |vm, _| {
            if let FrameKind::Optimized(code) = vm.top_frame().kind() {
                code.invalidate(vm, Invalidation::Requested);
            }
            Ok(Value::UNDEFINED)
        }),
    ),
];

fn all() -> impl Iterator<Item = (Cow<'static, str>, Native)> {
    let typed = TypedKind::ALL.iter();
    let typed = typed.map(|&kind| (format!("HasFixed{kind:?}Elements").into(), HasTypedElements(kind)));
    NATIVES.iter().map(|&(name, native)| (name.into(), native)).chain(typed)
}

fn find(name: &str) -> Option<Native> {
    all().find_map(|(each, native)| (each == name).then_some(native))
}

pub(crate) fn is_native(name: &str) -> bool {
    find(name).is_some()
}

impl Vm {
    /// The names that may follow `%`.
    pub fn native_names(&self) -> impl Iterator<Item = String> {
        all().filter(|_| self.options.natives_syntax).map(|(name, _)| name.into())
    }

    /// `arguments` are the first few of the `count` that the call has.
    pub(crate) fn run_native(&mut self, name: &str, count: usize, arguments: &[Value]) -> Completion {
        let native = find(name).expect("the parser accepts only known natives");
        let (least, most) = match native {
            Other(least, most, _) => (least, most),
            CommandWithMode(..) => (1, 2),
            _ => (1, 1),
        };
        if !(least..=most).contains(&count) {
            let limit = if least < most { format!("{least} or ") } else { String::new() };
            let plural = if most == 1 { "" } else { "s" };
            return Err(self.type_error(format!("%{name} takes {limit}{most} argument{plural}, and was given {count}")));
        }
        let object = || arguments[0].as_object().ok_or("an object");
        let outcome = match native {
            CommandWithMode(_, mode)
                if count == 2 && arguments[1].as_string().is_none_or(|word| word.to_rust_string(self) != mode) =>
            {
                return Err(self.type_error(format!("The second argument of %{name} can only be \"{mode}\"")));
            }
            Command(command) | CommandWithMode(command, _) => match arguments[0].downcast::<Function>() {
                Some(function) => Ok(command(self, function.code).map(|()| Value::UNDEFINED)?),
                None => Err("a function that is written in JavaScript"),
            },
            Question(ask) => object().map(|object| ask(self, object).into()),
            HasElements(ask) => object().map(|object| ask(object.elements_kind(self)).into()),
            HasTypedElements(kind) => {
                object().map(|object| (object.elements_kind(self) == ElementsKind::Typed(kind)).into())
            }
            Other(.., run) => run(self, &arguments[..count]),
        };
        outcome.map_err(|wanted| self.type_error(format!("%{name} needs {wanted}")))
    }

    /// The frame of each call that a stack trace would show. An inlined call has that of its caller.
    fn frames_of_calls(&self) -> impl Iterator<Item = Frame> + use<> {
        self.frames()
            .flat_map(|frame| frame.activations().filter(|each| !each.code.source.is_builtin).map(move |_| frame))
    }

    fn status_of(&self, function: Gc<Function>) -> i32 {
        let bit = |is_set: bool, bit: i32| if is_set { bit } else { 0 };
        let frame = self.frames().find(|frame| frame.is_running(function));
        function.code.with_standing(|standing| {
            let tier = match standing.tier() {
                _ if function.literal().bytecode.get().is_none() => status::LAZY,
                Tier::Interpreter => status::INTERPRETED,
                Tier::Baseline => status::BASELINE,
                Tier::Optimized => status::OPTIMIZED,
            };
            let running = frame.map_or(0, |frame| {
                let is_baseline = || {
                    let address = self.return_address_into(frame);
                    standing.baseline.is_some_and(|code| address.wrapping_sub(code.start().addr()) <= code.len())
                };
                status::EXECUTING
                    | match frame.kind() {
                        FrameKind::Optimized(_) => status::TOP_FRAME_OPTIMIZED,
                        _ if is_baseline() => status::TOP_FRAME_BASELINE,
                        _ => status::TOP_FRAME_INTERPRETED,
                    }
            });
            tier | running
                | bit(standing.is_never_optimized, status::NEVER_OPTIMIZE)
                | bit(standing.is_marked, status::MARKED)
                | bit(standing.is_being_optimized, status::BEING_OPTIMIZED)
        })
    }
}
