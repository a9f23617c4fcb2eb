//! The methods of maps and sets. A look-up is a pure function of the table, so a `has` and then a `get` make only one.

use camshaft_abi::calls::RuntimeCall;
use camshaft_abi::cell::{CellType, Intrinsic};
use camshaft_abi::deopt::Reason;
use camshaft_abi::layout::{collection, store};
use camshaft_abi::value::HOLE;

use crate::build::Builder;
use crate::ir::{Call, Condition, NodeId, Op, Region, Type};

impl Builder<'_> {
    pub(super) fn on_collection(
        &mut self,
        intrinsic: Intrinsic,
        receiver: NodeId,
        arguments: &[NodeId],
    ) -> Option<NodeId> {
        use Intrinsic::*;
        let kind = match intrinsic {
            MapGet | MapHas | MapSet | MapSize => collection::MAP,
            SetAdd | SetHas | SetSize => collection::SET,
            WeakMapGet | WeakMapHas => collection::WEAK_MAP,
            WeakSetHas => collection::WEAK_SET,
            _ => return Option::None,
        };
        let mut checked = self.tagged(receiver);
        for condition in [Condition::Cell, Condition::IsA(CellType::Collection), Condition::HasFlags(kind)] {
            checked = self.guard(condition, &[checked], Reason::WrongValue);
        }
        let ([key, value], hole) =
            ([0, 1].map(|nth| arguments.get(nth).copied().unwrap_or_else(|| self.undefined())), self.constant(HOLE));
        Some(match intrinsic {
            MapSize | SetSize => {
                let table = self.load(checked, collection::TABLE, Region::COLLECTIONS, Type::INTERNAL);
                self.load_int32(table, store::VALUES, Region::COLLECTIONS)
            }
            MapSet | SetAdd => {
                let arguments =
                    [checked, self.tagged(key), if intrinsic == MapSet { self.tagged(value) } else { hole }];
                self.completing_call(Call::Runtime(RuntimeCall::InsertInCollection), &arguments, Type::OTHER_OBJECT)
            }
            _ => {
                let found = self.leaf(RuntimeCall::LookUpInCollection, &[checked, key], Type::VALUE | Type::HOLE);
                match intrinsic {
                    MapGet | WeakMapGet => self.add(Op::HoleToUndefined, &[found]),
                    _ => self.add(Op::Test(Condition::Same, false), &[found, hole]),
                }
            }
        })
    }
}
