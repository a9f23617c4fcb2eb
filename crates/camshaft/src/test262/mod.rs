//! `$262`, the object through which the conformance suite reaches the host.

mod agent;

use camshaft_runtime::*;

static METHODS: [Native; 4] = [
    Native::new("detachArrayBuffer", 1, detach_array_buffer),
    Native::new("createRealm", 0, create_realm),
    Native::new("evalScript", 1, eval_script),
    Native::new("gc", 0, gc),
];

/// Defines `$262` in the running realm, and gives it.
pub(crate) fn install(vm: &mut Vm) -> Completion {
    let (host, global) = (Object::new(vm), vm.builtin(Builtin::Global));
    for native in &METHODS {
        let method = NativeFunction::new(vm, native, None);
        define(vm, &host, native.name, method.into())?;
    }
    define(vm, &host, "global", global.into())?;
    let agent = agent::for_main(vm)?;
    define(vm, &host, "agent", agent)?;
    define(vm, &global, "$262", host.into()).map(|()| host.into())
}

fn define(vm: &mut Vm, holder: &Object, name: &str, value: Value) -> Completion<()> {
    let key = vm.key(name);
    holder.define_or_throw(vm, key, Property::data(value, Attributes::HIDDEN))
}

fn create_realm(vm: &mut Vm, _: Args) -> Completion {
    vm.in_new_realm(install)
}

fn eval_script(vm: &mut Vm, args: Args) -> Completion {
    let text = args.get(0).to_string(vm)?.chars(vm).to_wtf8();
    vm.run_script(Source::new("<evalScript>", text))
}

fn gc(vm: &mut Vm, _: Args) -> Completion {
    vm.collect(Generation::Full);
    Ok(Value::UNDEFINED)
}

fn detach_array_buffer(vm: &mut Vm, args: Args) -> Completion {
    let buffer = args.get(0).downcast::<ArrayBuffer>().filter(|buffer| !buffer.is_shared());
    buffer.ok_or_else(|| vm.type_error("Only an ArrayBuffer can be detached"))?.detach(vm);
    Ok(Value::NULL)
}
