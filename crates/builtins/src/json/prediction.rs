//! What the parser remembers from one object and one document to the next: which key follows which, and the shape
//! that a list of keys makes. A key that was predicted is compared, and neither scanned, hashed nor looked up.

use std::cell::Cell;
use std::rc::Rc;

use camshaft_runtime::*;

use crate::state::{State, record_shape};

/// An object with more properties than this is taken for a hash table.
const MAX_RECORD: usize = 64;
/// The tables keep their keys alive, so they take only short ones.
const MAX_KEY: usize = 64;
const KEYS_LOG2: u32 = 9;
const SHAPES_LOG2: u32 = 7;

/// A hash of the keys that an object has had so far, and of the key that it is under.
#[derive(Clone, Copy, Default)]
pub struct Path(u64);

impl Path {
    #[inline]
    pub fn then(self, name: Value) -> Path {
        Path((self.0.rotate_left(26) ^ name.bits()).wrapping_mul(0x9E37_79B9_7F4A_7C15))
    }

    #[inline]
    fn index(self, count_log2: u32) -> usize {
        (self.0 >> (64 - count_log2)) as usize
    }
}

/// A list of names, and the shape that has them.
type KnownShape = (Gc<Store>, Gc<Shape>);

/// Both tables are direct-mapped by [`Path`].
pub struct Predictions {
    /// Atoms that need no escapes.
    keys: [Cell<Option<Gc<JsString>>>; 1 << KEYS_LOG2],
    shapes: [Cell<Option<KnownShape>>; 1 << SHAPES_LOG2],
}

impl Trace for Predictions {
    fn trace(&self, tracer: &mut Tracer) {
        self.keys.iter().for_each(|key| key.get().trace(tracer));
        for (names, shape) in self.shapes.iter().filter_map(Cell::get) {
            names.trace(tracer);
            shape.trace(tracer);
        }
    }
}

impl Predictions {
    pub fn of(vm: &mut Vm) -> Rc<Predictions> {
        let new =
            || Rc::new(Predictions { keys: [const { Cell::new(None) }; _], shapes: [const { Cell::new(None) }; _] });
        vm.state::<State>().json_predictions.get_or_insert_with(new).clone()
    }

    #[inline]
    pub fn key_after(&self, path: Path) -> Option<Gc<JsString>> {
        self.keys[path.index(KEYS_LOG2)].get()
    }

    pub fn learn_key(&self, path: Path, name: Gc<JsString>) {
        self.keys[path.index(KEYS_LOG2)].set((name.len() <= MAX_KEY).then_some(name));
    }

    /// The shape with these names, which `path` has gone through, if they are those of a record.
    #[inline]
    pub fn shape(&self, vm: &mut Vm, path: Path, names: &[Value]) -> Option<Gc<Shape>> {
        let slot = &self.shapes[path.index(SHAPES_LOG2)];
        if let Some((known, shape)) = slot.get()
            && known.capacity() == names.len()
            && known.iter(0..names.len()).zip(names).all(|(known, &name)| known == Some(name))
            && shape.traits.prototype == Some(vm.builtin(Builtin::ObjectPrototype))
        {
            return Some(shape);
        }
        let shape = shape_of(vm, names)?;
        slot.set(Some((Store::from_values(vm, names), shape)));
        Some(shape)
    }
}

fn shape_of(vm: &mut Vm, names: &[Value]) -> Option<Gc<Shape>> {
    if names.len() > MAX_RECORD {
        return None;
    }
    let mut keys = Keys::default();
    for (index, name) in names.iter().enumerate() {
        let name = name.as_string().filter(|text| text.len() <= MAX_KEY && !names[..index].contains(name))?;
        let key = Some(PropertyKey::from_string(vm, name)).filter(|key| key.as_index().is_none())?;
        keys.push(vm, key);
    }
    Some(record_shape(vm, keys.iter()))
}
