//! Each instruction's slow path. The arguments are its operands, as [`camshaft_abi::calls`] describes.

use camshaft_abi::feedback::Seen;
use camshaft_bytecode::{BinaryOp, CompareOp, Constant, Family, Opcode, RuntimeFunction, UnaryOp};
use camshaft_heap::Gc;

use super::{entry, runtime_functions};
use crate::code::{FunctionCode, OpaqueConstant};
use crate::feedback::Slot;
use crate::object::{Enumerator, MappedArguments};
use crate::scope::ScopeDescriptor;
use crate::{
    Array, Attributes, Builtin, Completion, Coroutine, Function, Object, Property, PropertyKey, RegExp, RegExpProgram,
    Scope, Store, Value, Vm, operators,
};

/// The address of the first of a range of registers, which go down from there.
#[derive(Clone, Copy)]
#[repr(transparent)]
struct Range(*mut Option<Value>);

impl Range {
    /// The most values in a literal, and the most arguments of a runtime function.
    const LITERAL: usize = 32;
    const ARGUMENTS: usize = 6;

    #[inline]
    fn read(self, count: u32) -> impl Iterator<Item = Option<Value>> {
        // SAFETY: generated code passes `count` initialized registers.
        (0..count as usize).map(move |index| unsafe { *self.0.sub(index) })
    }

    /// `values` are no more than generated code passed registers for.
    #[inline]
    fn write(self, values: impl Iterator<Item = Option<Value>>) {
        // SAFETY: the registers are in the calling frame, whose code is not running.
        values.enumerate().for_each(|(index, value)| unsafe { *self.0.sub(index) = value });
    }

    #[inline]
    fn to_array<const N: usize>(self, count: u32) -> [Value; N] {
        let mut values = [Value::UNDEFINED; N];
        values.iter_mut().zip(self.read(count)).for_each(|(slot, value)| *slot = value.unwrap_or(Value::UNDEFINED));
        values
    }
}

/// Records an operator's operands, and whether Smis gave something else.
#[inline(always)]
fn recording(slot: Slot, operands: Seen, operate: impl FnOnce() -> Completion) -> Completion {
    slot.record(operands);
    operate().inspect(|result| {
        slot.record(if result.as_smi().is_none() && operands.within(Seen::NUMBER_OR_ODDBALL) {
            Seen::OVERFLOW
        } else {
            Seen::NONE
        })
    })
}

#[inline(always)]
fn compare(vm: &mut Vm, op: CompareOp, lhs: Value, rhs: Value, slot: Slot) -> Completion<bool> {
    let seen = lhs.seen().or(rhs.seen());
    let is_uniform = [Seen::NUMBER, Seen::STRING, Seen::OBJECT].into_iter().any(|kind| seen.within(kind));
    slot.record(if op == CompareOp::StrictEqual && !is_uniform { seen.or(Seen::UNPREDICTABLE) } else { seen });
    operators::compare(vm, op, lhs, rhs)
}

fn operator(family: Family) -> Option<usize> {
    macro_rules! each {
        (binary: $($binary:ident)*; unary: $($unary:ident)*; compare: $($compare:ident)*) => {
            match family {
                $(Family::Binary(BinaryOp::$binary) => entry!(|vm, lhs: Value, rhs: Value, slot: Slot| {
                    recording(slot, lhs.seen().or(rhs.seen()), || operators::binary(vm, BinaryOp::$binary, lhs, rhs))
                }),)*
                $(Family::Unary(UnaryOp::$unary) => entry!(|vm, operand: Value, slot: Slot| {
                    recording(slot, operand.seen(), || operators::unary(vm, UnaryOp::$unary, operand))
                }),)*
                $(Family::Compare(CompareOp::$compare, true) => entry!(|vm, lhs: Value, rhs: Value, slot: Slot| {
                    compare(vm, CompareOp::$compare, lhs, rhs, slot)
                }),
                Family::Compare(CompareOp::$compare, false) => entry!(|vm, lhs: Value, rhs: Value, slot: Slot| {
                    compare(vm, CompareOp::$compare, lhs, rhs, slot).map(|holds| !holds)
                }),)*
                Family::Other => return None,
            }
        };
    }
    Some(each! {
        binary: Add Sub Mul Div Mod Exp BitAnd BitOr BitXor ShiftLeft ShiftRight ShiftRightUnsigned;
        unary: Increment Decrement Negate BitNot ToNumber ToNumeric;
        compare: Equal StrictEqual Less LessEqual Greater GreaterEqual
    })
}

/// An instruction has none if its handler covers every case.
pub(super) fn slow_path(opcode: Opcode) -> Option<usize> {
    use Opcode::*;
    Some(match opcode {
        ConvertThis => entry!(|vm, receiver: Value, slot: Slot| {
            slot.record(receiver.seen());
            if receiver.is_nullish() { Ok(vm.builtin(Builtin::Global)) } else { receiver.to_object(vm) }
        }),
        TypeOf => entry!(|vm, value: Value| Ok(vm.type_name_string(value.type_name()))),
        ToString => entry!(|vm, value: Value| value.to_string(vm)),
        ToPropertyKey => entry!(|vm, value: Value| {
            if value.as_smi().is_some() { Ok(value) } else { Ok(value.to_property_key(vm)?.to_value(vm)) }
        }),
        ToObject => entry!(|vm, value: Value| value.to_object(vm)),
        InstanceOf => {
            entry!(|vm, value: Value, constructor: Value, slot: Slot| vm.instance_of(value, constructor, slot))
        }
        HasProperty => entry!(|vm, object: Value, key: Value, slot: Slot| match PropertyKey::as_private(key) {
            Some(name) => vm.has_private(object, name, slot),
            None => vm.has_element(object, key, slot),
        }),
        Throw => entry!(|vm, value: Value| Err::<(), _>(vm.throw(value))),
        Catch => entry!(|vm, slot: Slot| {
            slot.record(Seen::OBJECT);
            vm.receive(crate::Throw(()))
        }),

        CreateScope => entry!(|vm, parent: Gc<Scope>, descriptor: Gc<ScopeDescriptor>| Ok(Scope::new(
            vm,
            Some(parent),
            descriptor
        ))),
        CloneScope => entry!(|vm, scope: Gc<Scope>| Ok(scope.duplicate(vm))),
        SetScoped => entry!(|vm, scope: Gc<Scope>, slot: u32, value: Option<Value>| {
            scope.set(vm, slot, value);
            Ok(())
        }),
        SetOuter => entry!(|vm, depth: u32, slot: u32, value: Option<Value>| {
            let scope = vm.top_frame().function().scope.chain().nth(depth as usize).expect("the scope exists");
            scope.set(vm, slot, value);
            Ok(())
        }),
        CheckInitialized => {
            entry!(|vm, value: Option<Value>, name: PropertyKey| value.ok_or_else(|| vm.uninitialized(name)))
        }
        GetGlobal => entry!(|vm, name: PropertyKey, slot: Slot| vm.get_global(name, slot, None)),
        GetGlobalForTypeOf => {
            entry!(|vm, name: PropertyKey, slot: Slot| vm.get_global(name, slot, Some(Value::UNDEFINED)))
        }
        SetGlobal => entry!(|vm, name: PropertyKey, value: Value, slot: Slot| vm.set_global(name, value, slot)),

        GetProperty | GetLength => {
            entry!(|vm, receiver: Value, name: PropertyKey, slot: Slot| vm.get_property(receiver, name, slot))
        }
        GetSuperProperty => entry!(|vm, base: Value, name: PropertyKey, receiver: Value, slot: Slot| {
            vm.cache_load(base, name, slot);
            vm.get_super(base, name.raw(), receiver)
        }),
        SetProperty => entry!(|vm, receiver: Value, name: PropertyKey, value: Value, slot: Slot| vm
            .set_property(receiver, name, value, slot)),
        DefineProperty => {
            entry!(|vm, object: Gc<Object>, name: PropertyKey, value: Value, slot: Slot| vm
                .define_property(object, name, value, slot))
        }
        GetElement => entry!(|vm, receiver: Value, key: Value, slot: Slot| match PropertyKey::as_private(key) {
            Some(name) => vm.get_private(receiver, name, slot),
            None => vm.get_element(receiver, key, slot),
        }),
        SetElement => entry!(|vm, receiver: Value, key: Value, value: Value, slot: Slot| {
            match PropertyKey::as_private(key) {
                Some(name) => vm.set_private(receiver, name, value, slot),
                None => vm.set_element(receiver, key, value, slot),
            }
        }),
        DefineElement => {
            entry!(|vm, object: Gc<Object>, key: Value, value: Value, slot: Slot| vm
                .define_element(object, key, value, slot))
        }
        DefinePrivateField => entry!(|vm, object: Gc<Object>, name: PropertyKey, value: Value, slot: Slot| {
            vm.define_private(object, name, Property::data(value, Attributes::WRITABLE), slot)
        }),
        DefinePrivateMethod => entry!(|vm, object: Gc<Object>, name: PropertyKey, value: Value, slot: Slot| {
            let element = match value.downcast() {
                Some(pair) => Property::accessor(pair, Attributes::NONE),
                None => Property::data(value, Attributes::NONE),
            };
            vm.define_private(object, name, element, slot)
        }),
        DeleteProperty => entry!(|vm, object: Value, key: Value| {
            let (object, key) = (object.to_object(vm)?, key.to_property_key(vm)?);
            let is_deleted = object.delete(vm, key)?;
            if is_deleted || !vm.is_strict() { Ok(is_deleted) } else { Err(object.refused_delete(vm, key)) }
        }),
        ForInPrepare => entry!(|vm, subject: Value| Enumerator::new(vm, subject)),
        ForInNext => entry!(|vm, enumerator: Gc<Enumerator>| enumerator.next(vm)),
        JumpIfNotPlainArray => entry!(|vm, value: Value, slot: Slot| Ok(!vm.is_plain_array(value, slot))),

        CreateObject => entry!(|vm, keys: Gc<Store>, spare: u32, values: Range, count: u32, slot: Slot| {
            Ok(vm.create_object(keys, spare, &values.to_array::<{ Range::LITERAL }>(count)[..count as usize], slot))
        }),
        CreateArray => entry!(|vm, values: Range, count: u32, slot: Slot| {
            Ok(vm.create_array(&values.to_array::<{ Range::LITERAL }>(count)[..count as usize], slot))
        }),
        CreateConstantArray => {
            entry!(|vm, constants: Gc<Store>, slot: Slot| Ok(vm.create_constant_array(constants, slot)))
        }
        AppendElement => entry!(|vm, array: Gc<Array>, value: Option<Value>| {
            match value {
                Some(value) => array.push(vm, value),
                None => array.push_hole(vm),
            }
            Ok(())
        }),
        AppendSpread => {
            entry!(|vm, array: Gc<Array>, iterable: Value, slot: Slot| vm.append_spread(array, iterable, slot))
        }
        CreateRegExp => entry!(|vm, literal: Gc<OpaqueConstant>| create_regexp(vm, literal)),
        CreateClosure => entry!(|vm, scope: Gc<Scope>, code: Gc<FunctionCode>| Ok(Function::new(vm, code, scope))),

        ConstructWithArray => entry!(|vm, callee: Value, new_target: Gc<Object>, arguments: Value| {
            let arguments = arguments.to_argument_list(vm)?;
            vm.require_constructor(callee)?.construct(vm, &arguments, new_target)
        }),
        Spread => entry!(|vm, iterable: Value, leading: Range, count: u32, slot: Slot| {
            vm.spread(leading.read(count).flatten(), iterable, slot)
        }),
        CallRuntime => entry!(|vm, function: u32, arguments: Range, count: u32| {
            let arguments = arguments.to_array::<{ Range::ARGUMENTS }>(count);
            runtime_functions::call(vm, RuntimeFunction::ALL[function as usize], &arguments[..count as usize])
        }),

        CreateArguments => entry!(|vm, slot: Slot| {
            slot.record(Seen::OBJECT);
            let frame = vm.top_frame();
            let callee = Some(frame.function()).filter(|function| function.literal().exposes_callee);
            Ok(Object::new_arguments(vm, callee.map(|function| function.as_object()), frame.arguments()))
        }),
        CreateMappedArguments => entry!(|vm, scope: Gc<Scope>, slots: Gc<Store>, slot: Slot| {
            slot.record(Seen::OBJECT);
            let frame = vm.top_frame();
            Ok(MappedArguments::create(vm, frame.function().as_object(), frame.arguments(), scope, slots))
        }),
        CreateRest => entry!(|vm, start: u32, slot: Slot| {
            let frame = vm.top_frame();
            Ok(vm.create_array(frame.arguments().get(start as usize..).unwrap_or_default(), slot))
        }),

        SaveRegisters => entry!(|vm, coroutine: Gc<Coroutine>, state: Value, values: Range, count: u32| {
            coroutine.save(vm, state.as_smi().unwrap_or_default() as u32, values.read(count));
            Ok(())
        }),
        RestoreRegisters => entry!(|_vm, coroutine: Gc<Coroutine>, values: Range, count: u32| {
            values.write(coroutine.saved(count));
            Ok(())
        }),
        _ => return operator(opcode.family()),
    })
}

fn create_regexp(vm: &mut Vm, literal: Gc<OpaqueConstant>) -> Completion<Gc<RegExp>> {
    let program = literal.made_once(vm, |vm, constant| {
        let Constant::RegExp { pattern, flags } = constant else {
            unreachable!("the constant is a regular expression")
        };
        RegExpProgram::new(vm, pattern.into(), flags.into()).map(Value::from)
    })?;
    Ok(RegExp::new(vm, program.downcast().expect("the constant was compiled"), None))
}

impl Vm {
    pub(crate) fn type_name_string(&self, name: camshaft_bytecode::TypeName) -> Value {
        let names = &self.names;
        [
            names.undefined,
            names.boolean,
            names.number,
            names.string,
            names.symbol,
            names.bigint,
            names.function,
            names.object,
        ][name as usize]
            .raw()
    }
}
