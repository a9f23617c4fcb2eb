//! `Realm`: more global scopes in the same heap, known by their indices.

use camshaft_runtime::*;

use super::{define_globals, make_lazy_values, settings, state};

pub(super) static PROPERTIES: &[Definition] = &[
    Definition::method("create", 0, create),
    // No realm is ever closed to another.
    Definition::method("createAllowCrossRealmAccess", 0, create),
    Definition::method("current", 0, |vm, _| Ok(running_index(vm).map_or(Value::UNDEFINED, Value::from))),
    Definition::method("global", 1, |vm, args| Ok(find(vm, args.get(0))?.1.global.into())),
    Definition::method("eval", 2, eval),
    Definition::method("dispose", 1, dispose),
    Definition::accessor(
        "shared",
        Some(Native::new("get shared", 0, |vm, _| Ok(state(vm).realms.shared.unwrap_or(Value::UNDEFINED)))),
        Some(Native::new("set shared", 1, set_shared)),
    ),
];

static RUN_SCRIPT: Native = Native::new("eval", 1, |vm, args| {
    let text = args.get(0).to_string(vm)?.chars(vm).to_wtf8();
    vm.run_script(Source::new("<Realm.eval>", text))
});

traced! {
    #[derive(Clone, Copy)]
    struct Realm {
        global: Gc<Object>,
        /// A native function runs in the realm that made it, so calling this one enters the realm.
        run_script: Gc<NativeFunction>,
    }
}

traced! {
    #[derive(Default)]
    pub(super) struct Realms {
        /// A disposed realm leaves a gap, so that no index is used twice.
        by_index: Vec<Option<Realm>>,
        shared: Option<Value>,
    }
}

pub(super) fn register_running_realm(vm: &mut Vm) {
    let realm = Realm { global: vm.builtin(Builtin::Global), run_script: NativeFunction::new(vm, &RUN_SCRIPT, None) };
    state(vm).realms.by_index.push(Some(realm));
}

/// `None` in a realm that has been disposed.
fn running_index(vm: &mut Vm) -> Option<usize> {
    let global = vm.builtin(Builtin::Global);
    state(vm).realms.by_index.iter().position(|realm| realm.is_some_and(|realm| realm.global == global))
}

fn find(vm: &mut Vm, value: Value) -> Completion<(usize, Realm)> {
    let index = value.as_number().and(value.as_array_index()).map(|index| index as usize);
    index.and_then(|index| Some((index, (*state(vm).realms.by_index.get(index)?)?))).ok_or_else(|| {
        let shown = vm.describe_quoted(value);
        vm.range_error(format!("Invalid realm index: {shown}"))
    })
}

fn create(vm: &mut Vm, _: Args) -> Completion {
    let (creator, index) = (vm.builtin(Builtin::Global), state(vm).realms.by_index.len());
    vm.in_new_realm(|vm| {
        define_globals(vm);
        let global = vm.builtin(Builtin::Global);
        make_lazy_values(vm, global);
        for name in settings(vm).inherited_globals {
            let key = vm.key(name);
            if let Some(property) = creator.get_own_property(vm, key)? {
                global.define_or_throw(vm, key, property)?;
            }
        }
        Ok(index.into())
    })
}

fn eval(vm: &mut Vm, args: Args) -> Completion {
    let (_, realm) = find(vm, args.get(0))?;
    let text = args.get(1).to_string(vm)?;
    realm.run_script.call(vm, Value::UNDEFINED, &[text.into()])
}

/// The realm lives on for as long as any of its objects does.
fn dispose(vm: &mut Vm, args: Args) -> Completion {
    let (index, _) = find(vm, args.get(0))?;
    if index == 0 || Some(index) == running_index(vm) {
        return Err(vm.range_error("Neither the first realm nor the running one can be disposed"));
    }
    state(vm).realms.by_index[index] = None;
    Ok(Value::UNDEFINED)
}

fn set_shared(vm: &mut Vm, args: Args) -> Completion {
    state(vm).realms.shared = Some(args.get(0));
    Ok(Value::UNDEFINED)
}
