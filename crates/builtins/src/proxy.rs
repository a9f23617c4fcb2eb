//! The `Proxy` constructor.

use camshaft_runtime::*;

use crate::construction::require_new;

pub static CONSTRUCTOR: BuiltinObject = BuiltinObject::function(
    Builtin::FunctionPrototype,
    Native::constructor("Proxy", 2, construct),
    &[Definition::method("revocable", 2, revocable)],
);

fn create(vm: &mut Vm, args: Args) -> Completion {
    match (args.get(0).as_object(), args.get(1).as_object()) {
        (Some(target), Some(handler)) => Ok(Proxy::new(vm, target, handler).into()),
        _ => Err(vm.type_error("Cannot create proxy with a non-object as target or handler")),
    }
}

/// <https://tc39.es/ecma262/#sec-proxy-target-handler>
fn construct(vm: &mut Vm, args: Args) -> Completion {
    require_new(vm, args)?;
    create(vm, args)
}

/// <https://tc39.es/ecma262/#sec-proxy.revocable>
fn revocable(vm: &mut Vm, args: Args) -> Completion {
    static REVOKE: Native = Native::new("", 0, |vm, args| {
        args.callee().data.and_then(Value::downcast::<Proxy>).inspect(|proxy| proxy.revoke(vm));
        Ok(Value::UNDEFINED)
    });
    let (proxy, result) = (create(vm, args)?, Object::new(vm));
    for (name, value) in [("proxy", proxy), ("revoke", NativeFunction::new(vm, &REVOKE, Some(proxy)).into())] {
        let key = vm.key(name);
        result.create_data_property(vm, key, value)?;
    }
    Ok(result.into())
}
