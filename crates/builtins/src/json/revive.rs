//! The walk that `JSON.parse` makes for a reviver, which may ask for the source of each primitive.

use std::ops::Range;

use camshaft_runtime::*;
use hashbrown::HashMap;

use crate::array::is_array;
use crate::state::record_shape;

struct Node {
    span: Range<usize>,
    /// The node after this one's descendants.
    end: usize,
}

/// What was parsed and where, before a reviver changed any of it. Nodes are numbered in the order in which they start.
#[derive(Default)]
pub struct Snapshot {
    nodes: Vec<Node>,
    values: List,
    /// An atom for a member of an object, and otherwise `undefined`.
    names: List,
    open: Vec<usize>,
}

impl Snapshot {
    pub fn open(&mut self, vm: &mut Vm, name: Option<Value>, start: usize) {
        self.open.push(self.nodes.len());
        self.nodes.push(Node { span: start..start, end: 0 });
        self.names.push(vm, name.unwrap_or(Value::UNDEFINED));
        self.values.push(vm, Value::UNDEFINED);
    }

    pub fn close(&mut self, vm: &mut Vm, value: Value, end: usize) {
        let node = self.open.pop().expect("a value is opened before it is closed");
        self.values.set(vm, node, value);
        (self.nodes[node].span.end, self.nodes[node].end) = (end, self.nodes.len());
    }

    fn children(&self, parent: Option<usize>) -> impl Iterator<Item = usize> + Clone {
        let Range { start, end } = parent.map_or(0..0, |parent| parent + 1..self.nodes[parent].end);
        let within = move |node: usize| (node < end).then_some(node);
        std::iter::successors(within(start), move |&node| within(self.nodes[node].end))
    }
}

struct Walk {
    text: Gc<JsString>,
    reviver: Gc<Object>,
    snapshot: Snapshot,
    /// Of the reviver's last argument, when that has a `source`.
    context_shape: Gc<Shape>,
}

pub fn parse_and_revive(vm: &mut Vm, text: Gc<JsString>, reviver: Gc<Object>) -> Completion {
    let mut snapshot = Snapshot::default();
    let value = super::parse::parse(vm, text, Some(&mut snapshot))?;
    let (holder, context_shape) = (super::holder_of(vm, value), record_shape(vm, [vm.names.source].into_iter()));
    Walk { text, reviver, snapshot, context_shape }.revive(vm, holder, vm.names.empty, Some(0))
}

impl Walk {
    /// <https://tc39.es/ecma262/#sec-internalizejsonproperty>
    fn revive(&self, vm: &mut Vm, holder: Gc<Object>, key: PropertyKey, node: Option<usize>) -> Completion {
        vm.check_stack()?;
        let value = holder.get(vm, key)?;
        let node = node
            .filter(|&node| self.snapshot.values[node] == value || self.snapshot.values[node].same_value(vm, value));
        let context = match (value.as_object(), node) {
            (Some(object), _) => {
                if is_array(vm, value)? {
                    self.elements(vm, object, node)?
                } else {
                    self.properties(vm, object, node)?
                }
                Object::new(vm)
            }
            (None, Some(node)) => {
                let source = self.text.substring(vm, self.snapshot.nodes[node].span.clone());
                let context = Object::with_shape(vm, self.context_shape);
                context.initialize_fields(vm, &[source.into()]);
                context
            }
            (None, None) => Object::new(vm),
        };
        let name = key.to_value(vm);
        self.reviver.call(vm, holder.into(), &[name, value, context.into()])
    }

    fn elements(&self, vm: &mut Vm, array: Gc<Object>, node: Option<usize>) -> Completion<()> {
        let mut children = self.snapshot.children(node);
        (0..array.length_of_array_like(vm)?).try_for_each(|index| {
            let key = PropertyKey::from_position(vm, index);
            self.member(vm, array, key, children.next())
        })
    }

    fn properties(&self, vm: &mut Vm, object: Gc<Object>, node: Option<usize>) -> Completion<()> {
        let (names, mut children) = (object.enumerable_own_names(vm)?, self.snapshot.children(node));
        let names = || names.iter(0..names.capacity()).flatten();
        // The keys are as they were written, unless some were indices or came twice, or the reviver has changed them.
        let by_name: Option<HashMap<_, _>> = (!names().eq(children.clone().map(|child| self.snapshot.names[child])))
            .then(|| children.clone().map(|child| (self.snapshot.names[child].bits(), child)).collect());
        for name in names().filter_map(Value::as_string) {
            let child = match &by_name {
                Some(by_name) => by_name.get(&Value::from(name.to_atom(vm)).bits()).copied(),
                None => children.next(),
            };
            let key = PropertyKey::from_string(vm, name);
            self.member(vm, object, key, child)?;
        }
        Ok(())
    }

    fn member(&self, vm: &mut Vm, object: Gc<Object>, key: PropertyKey, node: Option<usize>) -> Completion<()> {
        match self.revive(vm, object, key, node)? {
            Value::UNDEFINED => object.delete(vm, key)?,
            value => object.define_own_property(vm, key, Property::data(value, Attributes::DEFAULT).into())?,
        };
        Ok(())
    }
}
