//! The parts of literals and patterns that have no instruction: object spread, rest and template objects.

use camshaft_bytecode::Text;
use camshaft_heap::Gc;

use crate::shape::Mode;
use crate::{Array, Attributes, CellType, Completion, ElementsKind, Integrity, Keys, Object, Property, Value, Vm};

impl Vm {
    /// <https://tc39.es/ecma262/#sec-copydataproperties>
    pub(crate) fn copy_data_properties(&mut self, target: &Object, source: Value, excluded: &Keys) -> Completion<()> {
        if source.is_nullish() {
            return Ok(());
        }
        let source = source.to_object(self)?;
        let is_wanted = |key| excluded.iter().all(|other| other != key);
        let shape = source.shape(self);
        let fields = (0..shape.property_count()).map(|index| (index, shape.descriptor(index)));
        if shape.traits.cell_type == CellType::Object
            && shape.traits.mode == Mode::Fast
            && shape.traits.elements == ElementsKind::None
            && fields.clone().all(|(_, field)| !field.attributes.has(Attributes::ACCESSOR))
        {
            // No code can run meanwhile, so the shape stands for the list of keys.
            for (index, field) in fields.filter(|(_, field)| field.attributes.has(Attributes::ENUMERABLE)) {
                if let Some(value) = source.field(shape.location(index)).filter(|_| is_wanted(field.key)) {
                    target.put(self, field.key, Property::data(value, Attributes::DEFAULT));
                }
            }
            return Ok(());
        }
        for key in source.own_keys(self)?.iter().filter(|&key| is_wanted(key)) {
            let own = source.get_own_property(self, key)?;
            let Some(own) = own.filter(|own| own.attributes.has(Attributes::ENUMERABLE)) else { continue };
            let value = match own.as_data() {
                Some(value) if !source.is_exotic_for(self, key) => value,
                _ => source.get(self, key)?,
            };
            target.put(self, key, Property::data(value, Attributes::DEFAULT));
        }
        Ok(())
    }

    pub(crate) fn create_rest_object(&mut self, source: Value, excluded: Gc<Array>) -> Completion {
        let mut keys = Keys::default();
        for index in 0..excluded.length() {
            let key = excluded.get(self, index)?.to_property_key(self)?;
            keys.push(self, key);
        }
        let rest = Object::new(self);
        self.copy_data_properties(&rest, source, &keys).map(|()| rest.into())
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
