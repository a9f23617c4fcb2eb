//! The operations that the bytecode reaches through `CallRuntime`.

use camshaft_bytecode::{Constant, RuntimeFunction};
use camshaft_heap::Gc;

use crate::code::OpaqueConstant;
use crate::{
    Accessor, Array, Attributes, Builtin, Completion, Coroutine, Disposal, Function, HeapCell, Object, Property,
    PropertyDescriptor, PropertyKey, ResourceStack, Scope, StringBuilder, Value, Vm, require_iterator_result,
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

        (SetEvalVariable, &[scope, variable, value]) => {
            cell::<Scope>(scope).set_eval_variable(vm, name(variable), value)?
        }
        (SetGlobalBlockFunction, &[variable, value]) => vm.set_global_block_function(name(variable), value)?,

        (GetTemplateObject, &[template]) => {
            return cell::<OpaqueConstant>(template).made_once(vm, |vm, constant| {
                let Constant::Template(strings) = constant else { unreachable!("the constant is a template") };
                vm.create_template_object(strings)
            });
        }
        (ImportDynamically, &[specifier, options]) => return vm.import_dynamically(specifier, options),
        (ImportMeta, []) => return vm.import_meta(),

        (ArrayIteratorFrom, &[array, index]) => return vm.builtin(Builtin::ArrayValuesFrom).call(vm, array, &[index]),
        (ThrowNotIterable, &[value]) => {
            let shown = vm.describe_iterated(value);
            return Err(vm.type_error(format!("{shown} is not iterable")));
        }
        (GetAsyncIterator, &[value]) => return vm.async_iterator(value),
        (ThrowBadIteratorResult, &[result]) => _ = require_iterator_result(vm, result)?,
        (AppendRest, &[array, source, index]) => {
            cell::<Array>(array).append_rest(vm, cell(source), index.as_array_index().unwrap_or(u32::MAX))?
        }
        (CopyDataProperties, &[object, source]) => cell::<Object>(object).copy_data_properties(vm, source, &[])?,
        (CreateRestObject, &[source, excluded]) => return vm.create_rest_object(source, cell(excluded)),

        (DefineClass, &[constructor, has_heritage, heritage]) => {
            return vm.define_class(cell(constructor), has_heritage.to_boolean().then_some(heritage)).map(Value::from);
        }
        (DefineMethod, &[object, key, method]) => {
            let key = key.to_property_key(vm)?;
            cell::<Object>(object).define_or_throw(vm, key, Property::data(method, Attributes::HIDDEN))?;
        }
        (ThrowClassCalled, &[constructor]) => {
            let class = cell::<Function>(constructor).literal().name.to_string();
            return Err(vm.type_error(format!("Class constructor {class} cannot be invoked without 'new'")));
        }
        (ThrowBadConstructorResult, &[result]) => return Err(vm.bad_constructor_result(result)),
        (SetHomeObject | SetFieldInitializer, &[owner, value]) => {
            let key = if function == SetHomeObject { vm.names.home_object } else { vm.names.field_initializer };
            cell::<Object>(owner).add_private(vm, key, Property::data(value, Attributes::NONE))?;
        }
        (GetSuper, &[base, key, this]) => return vm.get_super(base, key, this),
        (SetSuper, &[base, key, this, value]) => vm.set_super(base, key, this, value)?,

        (CreatePrivateName, &[description]) => return Ok(PropertyKey::new_private(vm, description.as_string()).raw()),
        (CreateAccessor, &[getter, setter]) => {
            return Ok(Accessor::new(vm, getter.as_object(), setter.as_object()).into());
        }

        (CreateGenerator, &[callee]) => return Coroutine::new(vm, cell(callee)).map(Value::from),
        (Await, &[coroutine, value]) => return cell::<Coroutine>(coroutine).await_value(vm, value),
        (ResolveAsyncFunction, &[coroutine, value]) => return cell::<Coroutine>(coroutine).complete(vm, Ok(value)),
        (RejectAsyncFunction, &[coroutine, reason]) => return cell::<Coroutine>(coroutine).complete(vm, Err(reason)),

        (CreateResourceStack, []) => {
            let prototype = vm.builtin(Builtin::ObjectPrototype);
            return Ok(ResourceStack::new(vm, prototype, Disposal::Sync).into());
        }
        (AddResource, &[stack, value, is_async]) => {
            let disposal = if is_async.to_boolean() { Disposal::Async } else { Disposal::Sync };
            cell::<ResourceStack>(stack).add(vm, value, disposal)?;
        }
        (RecordDisposalError, &[stack, error]) => cell::<ResourceStack>(stack).record_error(vm, error),
        (DisposeResources, &[stack]) => return Ok(cell::<ResourceStack>(stack).dispose(vm)?.unwrap_or(stack)),

        (CallNative, &[native, count, a, b]) => {
            let (native, count) = (vm.describe(native), count.to_length(vm)?);
            return vm.run_native(&native, count as usize, &[a, b]);
        }
        _ => unreachable!("{function:?} takes {:?}", function.arguments()),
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
