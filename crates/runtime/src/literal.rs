//! The parts of literals and patterns that have no instruction: rest properties and template objects.

use camshaft_bytecode::Text;
use camshaft_heap::Gc;

use crate::{Array, Attributes, Completion, Integrity, List, Object, Property, Value, Vm};

impl Vm {
    pub(crate) fn create_rest_object(&mut self, source: Value, excluded: Gc<Array>) -> Completion {
        let mut keys = List::with_capacity(self, excluded.length() as usize);
        for index in 0..excluded.length() {
            let key = excluded.get(self, index)?.to_property_key(self)?;
            keys.push(self, key.raw());
        }
        let rest = Object::new(self);
        rest.copy_data_properties(self, source, &keys).map(|()| rest.into())
    }

    /// <https://tc39.es/ecma262/#sec-gettemplateobject>
    pub(crate) fn create_template_object(&mut self, strings: &[(Option<Text>, Text)]) -> Completion {
        let (template, raw) = (Array::new(self), Array::new(self));
        for (cooked, text) in strings {
            for (array, text) in [(template, cooked.as_ref()), (raw, Some(text))] {
                let value = text.map_or(Value::UNDEFINED, |text| self.intern(text.into()).into());
                array.push(self, value);
            }
        }
        raw.restrict(self, Integrity::Frozen)?;
        let key = self.key("raw");
        template.put(self, key, Property::data(raw, Attributes::NONE));
        template.restrict(self, Integrity::Frozen).map(|_| template.into())
    }
}
