//! The walk that `JSON.parse` makes for a reviver, which may ask for the source of each primitive.

use std::collections::HashMap;
use std::ops::Range;

use camshaft_runtime::*;

use crate::array::is_array;

/// What was parsed and where, before a reviver changed any of it. A node is the index of a value.
#[derive(Default)]
pub struct Snapshot {
    values: List,
    spans: Vec<Range<usize>>,
    children: HashMap<(Option<usize>, PropertyKey), usize>,
    /// Keeps the keys of `children` alive.
    keys: Keys,
    open: Vec<usize>,
}

impl Snapshot {
    pub fn open(&mut self, vm: &mut Vm, key: PropertyKey) {
        self.keys.push(vm, key);
        self.children.insert((self.open.last().copied(), key), self.spans.len());
        self.open.push(self.spans.len());
        self.spans.push(0..0);
        self.values.push(vm, Value::UNDEFINED);
    }

    pub fn close(&mut self, vm: &mut Vm, value: Value, span: Range<usize>) {
        let node = self.open.pop().expect("a value is opened before it is closed");
        self.values.set(vm, node, value);
        self.spans[node] = span;
    }
}

struct Walk {
    text: Gc<JsString>,
    reviver: Gc<Object>,
    snapshot: Snapshot,
}

pub fn parse_and_revive(vm: &mut Vm, text: Gc<JsString>, reviver: Gc<Object>) -> Completion {
    let mut snapshot = Snapshot::default();
    let value = super::parse::parse(vm, text, Some(&mut snapshot))?;
    let holder = super::holder_of(vm, value);
    Walk { text, reviver, snapshot }.revive(vm, holder, vm.names.empty, Some(0))
}

impl Walk {
    /// <https://tc39.es/ecma262/#sec-internalizejsonproperty>
    fn revive(&self, vm: &mut Vm, holder: Gc<Object>, key: PropertyKey, node: Option<usize>) -> Completion {
        vm.check_stack()?;
        let (value, context) = (holder.get(vm, key)?, Object::new(vm));
        let node = node.filter(|&node| self.snapshot.values[node].same_value(vm, value));
        match (value.as_object(), node) {
            (Some(array), _) if is_array(vm, value)? => {
                for index in 0..array.length_of_array_like(vm)? {
                    let key = PropertyKey::from_position(vm, index);
                    self.revive_member(vm, array, key, node)?;
                }
            }
            (Some(object), _) => {
                let names = object.enumerable_own_names(vm)?;
                for name in names.iter(0..names.capacity()).flatten() {
                    let key = name.to_property_key(vm)?;
                    self.revive_member(vm, object, key, node)?;
                }
            }
            (None, Some(node)) => {
                let source = self.text.substring(vm, self.snapshot.spans[node].clone());
                context.create_data_property(vm, vm.names.source, source)?;
            }
            (None, None) => {}
        }
        let name = key.to_value(vm);
        self.reviver.call(vm, holder.into(), &[name, value, context.into()])
    }

    fn revive_member(
        &self,
        vm: &mut Vm,
        object: Gc<Object>,
        key: PropertyKey,
        parent: Option<usize>,
    ) -> Completion<()> {
        let node = parent.and_then(|_| self.snapshot.children.get(&(parent, key)).copied());
        match self.revive(vm, object, key, node)? {
            Value::UNDEFINED => object.delete(vm, key)?,
            value => object.define_own_property(vm, key, Property::data(value, Attributes::DEFAULT).into())?,
        };
        Ok(())
    }
}
