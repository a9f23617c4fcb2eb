//! How listings write an operation or a condition, given the names of its inputs.

use camshaft_abi::frame;
use camshaft_bytecode::Register;
use camshaft_masm::{Cond, FloatCond};

use super::{Accept, Barrier, ByteOrder, Call, Condition, GcPoint, MinusZero, Op};

/// `_` stands for an operand that the node does not keep, as a `Refine` does not keep the second of its condition.
fn operands<const N: usize>(inputs: &[String]) -> [&str; N] {
    std::array::from_fn(|index| inputs.get(index).map_or("_", String::as_str))
}

fn comparison(cond: Cond, a: &str, b: &str) -> String {
    let sign = match cond {
        Cond::Eq => "==",
        Cond::Ne => "!=",
        Cond::Lt | Cond::Below => "<",
        Cond::Le | Cond::BelowEq => "<=",
        Cond::Gt | Cond::Above => ">",
        Cond::Ge | Cond::AboveEq => ">=",
    };
    let is_unsigned = matches!(cond, Cond::Below | Cond::BelowEq | Cond::Above | Cond::AboveEq);
    format!("{a} {sign} {b}{}", if is_unsigned { " (unsigned)" } else { "" })
}

fn float_comparison(cond: FloatCond, sense: bool, a: &str, b: &str) -> String {
    let (sign, holds) = match cond {
        FloatCond::Eq => ("==", true),
        FloatCond::Ne => ("!=", true),
        FloatCond::Lt | FloatCond::NotLt => ("<", cond == FloatCond::Lt),
        FloatCond::Le | FloatCond::NotLe => ("<=", cond == FloatCond::Le),
        FloatCond::Gt | FloatCond::NotGt => (">", cond == FloatCond::Gt),
        FloatCond::Ge | FloatCond::NotGe => (">=", cond == FloatCond::Ge),
        FloatCond::OrderedNe | FloatCond::UnorderedOrEq => ("< or >", cond == FloatCond::OrderedNe),
        FloatCond::Ordered | FloatCond::Unordered => ("is ordered with", cond == FloatCond::Ordered),
    };
    // Because of NaN, the opposite of a comparison is not another comparison.
    if holds == sense { format!("{a} {sign} {b}") } else { format!("not {a} {sign} {b}") }
}

impl Condition {
    /// The statement that its answer is `sense`.
    pub fn applied_to(self, sense: bool, inputs: &[String]) -> String {
        let [a, b] = operands(inputs);
        let predicate = match self {
            Condition::Int(cond) => return comparison(if sense { cond } else { cond.negate() }, a, b),
            Condition::Float(cond) => return float_comparison(cond, sense, a, b),
            Condition::StrictlyEqual => return format!("{a} {} {b}", if sense { "===" } else { "!==" }),
            Condition::Same => b.into(),
            Condition::Truthy => "truthy".into(),
            Condition::TypeOf(name) => format!("of type {}", name.as_str()),
            Condition::Nullish => "nullish".into(),
            Condition::Smi => "a Smi".into(),
            Condition::Cell => "a heap object".into(),
            Condition::Object => "an object".into(),
            Condition::IsApply => "Function.prototype.apply".into(),
            Condition::HasShape(set) => format!("of maps#{}", set.0),
            Condition::HasFlags(flags) => format!("flagged {flags:#x}"),
            Condition::IsA(cell_type) => format!("of kind {cell_type:?}"),
            Condition::SlotIsWatched(slot) => format!("watched at slot {slot}"),
            Condition::Inherits => format!("an heir of {b}"),
        };
        format!("{a} is {}{predicate}", if sense { "" } else { "not " })
    }
}

impl Op {
    /// Its name, its operands, and then in parentheses what sets it apart from others of that name.
    pub fn applied_to(self, inputs: &[String]) -> String {
        let (all, [a, b, c]) = (inputs.join(", "), operands(inputs));
        let text = match self {
            Op::FrameSlot(frame::CALLEE) => "Callee".into(),
            Op::FrameSlot(frame::THIS) => "Receiver".into(),
            Op::FrameSlot(offset @ frame::ARGUMENTS..) => format!("Parameter {}", Register::from_word(offset / 8)),
            Op::FrameSlot(offset) => format!("Local {}", Register::from_word(offset / 8)),
            Op::ToInt32(_) => format!("ToInt32 {a}"),
            Op::ToFloat64(_) => format!("ToFloat64 {a}"),
            Op::Truncate(_) => format!("Truncate {a}"),
            Op::Int(op) => format!("Int32{op:?} {all}"),
            Op::Checked(op, _) => format!("CheckedInt32{op:?} {all}"),
            Op::Divide | Op::Remainder => format!("CheckedInt32{self:?} {all}"),
            Op::Shift(shift) => format!("Shift{shift:?} {all}"),
            Op::Pick(cond) => format!("Pick {a} if {} else {b}", comparison(cond, a, b)),
            Op::Float(op) => format!("Float64{op:?} {all}"),
            Op::FloatUnary(op) => format!("Float64{op:?} {all}"),
            Op::Round | Op::Least | Op::Greatest => format!("Float64{self:?} {all}"),
            Op::Math(call) | Op::Leaf(call) => format!("CallLeaf {call:?}({all})"),
            Op::Test(condition, sense) => format!("Test {}", condition.applied_to(sense, inputs)),
            Op::Guard(condition, sense, _) => format!("Check {}", condition.applied_to(sense, inputs)),
            Op::Refine(condition, sense) => format!("Known {}", condition.applied_to(sense, inputs)),
            Op::Branch(condition) => format!("Branch {}", condition.applied_to(true, inputs)),
            Op::Load(access) => format!("Load [{a}{:+}]", access.offset),
            Op::Store(access, _) => format!("Store [{a}{:+}], {b}", access.offset),
            Op::SetShape(set) => format!("SetMap {a}, maps#{}", set.0),
            Op::LoadElement => format!("LoadElement {a}[{b}]"),
            Op::StoreElement(_) => format!("StoreElement {a}[{b}], {c}"),
            Op::LoadTyped(kind) => format!("Load{kind:?} {a}[{b}]"),
            Op::StoreTyped(kind) => format!("Store{kind:?} {a}[{b}], {c}"),
            Op::LoadBytes(kind, _) => format!("Load{kind:?} [{a}+{b}]"),
            Op::StoreBytes(kind, _) => format!("Store{kind:?} [{a}+{b}], {c}"),
            Op::ReserveOutOfLine(slot) => format!("ReserveOutOfLine {a}, slot {slot}"),
            Op::Allocate { size, shape: Some(set), .. } => format!("Allocate {size} bytes, maps#{}", set.0),
            Op::Allocate { size, .. } => format!("Allocate {size} bytes"),
            Op::Pass(offset) => format!("Pass [sp+{offset}], {a}"),
            Op::PassedAddress(offset) => format!("PassedAddress sp+{offset}"),
            Op::Call(Call::Function { .. }) => format!("Call {all}"),
            Op::Call(Call::Forwarding) => format!("CallWithOwnArguments {all}"),
            Op::Call(Call::SlowPath(opcode)) => format!("CallGeneric {opcode:?}({all})"),
            Op::Call(Call::Stub(stub)) => format!("CallStub {stub:?}({all})"),
            Op::Call(Call::Runtime(call)) => format!("CallRuntime {call:?}({all})"),
            Op::Constant(bits) => format!("Constant {bits:#x}"),
            Op::Switch(_) => format!("Switch {a}"),
            Op::Deoptimize(_) => "Deoptimize".into(),
            _ if inputs.is_empty() => format!("{self:?}"),
            _ => format!("{self:?} {all}"),
        };
        self.remark().map(|remark| format!("{text} ({remark})")).unwrap_or(text)
    }

    fn remark(self) -> Option<&'static str> {
        Some(match self {
            Op::ToInt32(accept) | Op::ToFloat64(accept) | Op::Truncate(accept) => match accept {
                Accept::Smi => "from a Smi",
                Accept::Number => "from a Number",
                Accept::NumberOrOddball => "from a Number or oddball",
            },
            Op::Checked(_, MinusZero::Checked) => "checks for -0",
            Op::Store(_, Barrier::Needed) | Op::StoreElement(Barrier::Needed) => "write barrier",
            Op::LoadBytes(_, ByteOrder::BigEndian) | Op::StoreBytes(_, ByteOrder::BigEndian) => "big-endian",
            Op::Allocate { collection: GcPoint::Folded, .. } => "folded",
            _ => return None,
        })
    }
}
