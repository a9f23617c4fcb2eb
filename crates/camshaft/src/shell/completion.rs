//! The names that can follow what has been typed at a prompt, found without running any JavaScript.

use std::collections::BTreeSet;

use camshaft_runtime::*;

use crate::Runtime;

/// The property names, own and inherited, of the value at `path`: a global variable, and then properties. With an empty
/// path, the names of the global variables. There are none past a getter or a proxy.
pub fn names_in(runtime: &mut Runtime, path: &[&str]) -> BTreeSet<String> {
    runtime.vm.enter(|vm| {
        let mut names = BTreeSet::new();
        let mut add = |keys: Keys| {
            names.extend(keys.iter().filter(|key| key.as_name().is_some()).map(|key| key.to_string()));
        };
        if path.is_empty() {
            add(vm.global_lexical_names());
        }
        let mut next = resolve(vm, path);
        while let Some(object) = next.filter(|object| object.downcast::<Proxy>().is_none()) {
            add(match object.cell_type() {
                CellType::ModuleNamespace => object.own_keys(vm).unwrap_or_default(),
                _ => object.named_keys(vm),
            });
            if matches!(object.cell_type(), CellType::Array | CellType::StringWrapper) {
                let mut implicit = Keys::default();
                implicit.push(vm, vm.names.length);
                add(implicit);
            }
            next = object.prototype(vm);
        }
        names
    })
}

/// The names that may follow `%`. There are none unless natives are allowed.
pub fn native_names(runtime: &mut Runtime) -> BTreeSet<String> {
    runtime.vm.native_names().collect()
}

fn resolve(vm: &mut Vm, path: &[&str]) -> Option<Gc<Object>> {
    let Some((variable, properties)) = path.split_first() else { return Some(vm.builtin(Builtin::Global)) };
    let as_object = |vm: &mut Vm, value: Value| (!value.is_nullish()).then(|| value.to_object(vm).ok())?;
    let key = vm.key(variable);
    let first = vm.peek_global(key).and_then(|value| as_object(vm, value))?;
    properties.iter().try_fold(first, |object, name| {
        let key = vm.key(name);
        let value = match object.cell_type() {
            CellType::ModuleNamespace => object.get(vm, key).ok(),
            _ => vm.peek(object, key),
        };
        as_object(vm, value?)
    })
}
