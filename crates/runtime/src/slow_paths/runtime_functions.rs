//! The operations that the bytecode reaches through `CallRuntime`.

use camshaft_bytecode::{Constant, RuntimeFunction};
use camshaft_heap::Gc;

use crate::code::OpaqueConstant;
use crate::{
    Attributes, Builtin, Completion, HeapCell, Object, Property, PropertyDescriptor, PropertyKey, Scope, StringBuilder,
    Value, Vm,
};

/// An argument whose type the generator guarantees.
fn cell<T: HeapCell>(value: Value) -> Gc<T> {
    value.downcast().expect("the generator passes the right type")
}

pub(super) fn call(vm: &mut Vm, function: RuntimeFunction, arguments: &[Value]) -> Completion {
    use RuntimeFunction::*;
    let name = PropertyKey::from_raw;
    match (function, arguments) {
        (DeclareGlobals, &[declarations, deletable]) => {
            let declarations = cell::<OpaqueConstant>(declarations);
            let Constant::Declarations(declarations) = declarations.constant() else {
                unreachable!("the constant lists declarations")
            };
            vm.declare_globals(declarations, deletable.to_boolean())?;
        }
        (InitializeGlobal, &[variable, value]) => vm.initialize_global(name(variable), value)?,
        (DeleteGlobal, &[variable]) => return vm.delete_global(name(variable)).map(Value::from),

        (DeclareEvalVariable, &[scope, variable]) => cell::<Scope>(scope).declare_eval_variable(vm, name(variable))?,
        (FindDynamicBinding, &[scope, depth, variable]) => {
            let depth = depth.to_length(vm)? as usize;
            return Ok(cell::<Scope>(scope)
                .find_dynamic_binding(vm, depth, name(variable))?
                .map_or(Value::UNDEFINED, Value::from));
        }
        (DynamicReceiver, &[holder]) => {
            return Ok(holder
                .as_object()
                .filter(|holder| !holder.holds_eval_variables())
                .map_or(Value::UNDEFINED, Value::from));
        }
        (ResolveDirectEval, &[callee, source, scope, site]) => {
            let Some(source) = source.as_string().filter(|_| callee == vm.builtin(Builtin::Eval).into()) else {
                return Ok(callee);
            };
            return vm.compile_direct_eval(source, cell(scope), cell(site)).map(Value::from);
        }

        (ThrowTypeError | ThrowReferenceError, &[message]) => {
            let message = vm.describe(message);
            return Err(if function == ThrowTypeError { vm.type_error(message) } else { vm.reference_error(message) });
        }

        (DefineGetter | DefineSetter, &[object, key, half, enumerable]) => {
            let (key, half) = (key.to_property_key(vm)?, Some(half.as_object()));
            let (get, set) = if function == DefineGetter { (half, None) } else { (None, half) };
            let descriptor = PropertyDescriptor {
                get,
                set,
                enumerable: Some(enumerable.to_boolean()),
                configurable: Some(true),
                ..Default::default()
            };
            cell::<Object>(object).define_or_throw(vm, key, descriptor)?;
        }
        (SetLiteralPrototype, &[object, prototype]) => {
            if prototype == Value::NULL || prototype.as_object().is_some() {
                cell::<Object>(object).set_prototype_of(vm, prototype.as_object())?;
            }
        }
        (SetFunctionName, &[function, key, prefix]) => set_function_name(vm, cell(function), key, prefix)?,

        (CallNative, &[native, _]) => {
            let native = vm.describe(native);
            return Err(vm.syntax_error(format!("%{native} is not defined")));
        }
        _ => return Err(vm.syntax_error(format!("This needs {function:?}, which is not supported yet"))),
    }
    Ok(Value::UNDEFINED)
}

/// <https://tc39.es/ecma262/#sec-setfunctionname>
fn set_function_name(vm: &mut Vm, function: Gc<Object>, key: Value, prefix: Value) -> Completion<()> {
    let mut name = StringBuilder::new();
    name.push_string(vm, cell(prefix));
    match key.downcast::<crate::Symbol>().map(|symbol| symbol.description) {
        None => {
            let text = key.to_string(vm)?;
            name.push_string(vm, text);
        }
        Some(None) => {}
        Some(Some(description)) => {
            name.push_str("[");
            name.push_string(vm, description);
            name.push_str("]");
        }
    }
    let name = name.finish(vm)?;
    function.put(vm, vm.names.name, Property::data(name, Attributes::CONFIGURABLE));
    Ok(())
}
