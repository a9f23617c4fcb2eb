//! The (shape, key) tables that all megamorphic sites share: one for loads and one for stores.

use camshaft_abi::cache::{Entry, MegamorphicLine};
use camshaft_abi::cell::ShapeId;
use camshaft_bytecode::SlotKind;

use super::Plan;
use crate::Vm;
use crate::watchpoints::Dependent;

const EMPTY: MegamorphicLine = MegamorphicLine { entry: Entry::EMPTY, key: 0 };

/// They hold everything weakly, and are emptied by each full collection.
#[derive(Default)]
pub(crate) struct MegamorphicCaches {
    /// Each is allocated on first use.
    tables: [Vec<MegamorphicLine>; 2],
    /// The lines in use, so that emptying the tables costs no more than filling them did.
    used: Vec<(u8, u16)>,
    /// How many of the runtime's own look-ups have found no line.
    pub(super) misses: u64,
}

#[inline]
fn table_for(kind: SlotKind) -> usize {
    usize::from(matches!(kind, SlotKind::StoreProperty | SlotKind::StoreElement))
}

impl MegamorphicCaches {
    #[inline]
    pub(super) fn find(&self, kind: SlotKind, shape: ShapeId, key: u64) -> Option<Entry> {
        let line = self.tables[table_for(kind)].get(MegamorphicLine::index(shape, key))?;
        (line.entry.shape == shape && line.key == key).then_some(line.entry)
    }

    pub(crate) fn clear(&mut self) {
        self.used.drain(..).for_each(|(table, index)| self.tables[usize::from(table)][usize::from(index)] = EMPTY);
    }
}

impl Vm {
    pub(super) fn attach_megamorphic(&mut self, kind: SlotKind, key: u64, plan: Plan) {
        let (which, index) = (table_for(kind), MegamorphicLine::index(plan.entry.shape, key));
        let table = &mut self.megamorphic.tables[which];
        if table.is_empty() {
            table.resize(1 << MegamorphicLine::COUNT_LOG2, EMPTY);
            *[&mut self.context.megamorphic_loads, &mut self.context.megamorphic_stores][which] =
                table.as_ptr().expose_provenance();
        }
        if std::mem::replace(&mut table[index], MegamorphicLine { entry: plan.entry, key }).key == 0 {
            self.megamorphic.used.push((which as u8, index as u16));
        }
        plan.register(self, Dependent::MegamorphicCaches);
    }
}
