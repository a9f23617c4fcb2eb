//! What the library keeps for each runtime. All its realms share this.

use std::rc::Rc;

use camshaft_runtime::*;
use hashbrown::HashMap;

use crate::date::LocalZone;
use crate::json::Predictions;
use crate::math::Random;
use crate::protector::Verdicts;
use crate::regexp::LastMatch;

#[derive(Default)]
pub struct State {
    pub protectors: Verdicts,
    /// The arrays that are being joined, outermost first.
    pub joining: Vec<Gc<Object>>,
    pub json_predictions: Option<Rc<Predictions>>,
    pub last_match: Option<LastMatch>,
    /// The symbols of `Symbol.for`, by their descriptions, which are atoms. They are tenured, so only a full
    /// collection looks here.
    pub symbol_registry: HashMap<Gc<JsString>, Gc<Symbol>>,
    pub random: Random,
    /// Whether `Error.prepareStackTrace` is running, in which case errors get the plain format.
    pub is_preparing_stack: bool,
    pub zone: Option<LocalZone>,
}

impl LibraryState for State {}

impl Trace for State {
    fn trace(&self, tracer: &mut Tracer) {
        let State {
            joining,
            json_predictions,
            last_match,
            symbol_registry,
            protectors: _,
            random: _,
            is_preparing_stack: _,
            zone: _,
        } = self;
        joining.trace(tracer);
        json_predictions.iter().for_each(|predictions| predictions.trace(tracer));
        last_match.trace(tracer);
        if !tracer.is_minor() {
            symbol_registry.values().for_each(|symbol| symbol.trace(tracer));
        }
    }
}

/// The shape of plain objects with just these properties. The keys are distinct, and none is an index.
pub fn record_shape(vm: &mut Vm, keys: impl ExactSizeIterator<Item = PropertyKey>) -> Gc<Shape> {
    let prototype = vm.builtin(Builtin::ObjectPrototype);
    let slots = (keys.len() as u32).next_multiple_of(2).min(Shape::MAX_INLINE_SLOTS);
    Shape::root(vm, Some(prototype), CellType::Object, slots).with_keys(vm, keys)
}
