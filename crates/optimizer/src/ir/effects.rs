//! What each operation reads and writes, and whether it may move. The table has no default.

use camshaft_abi::calls::RuntimeCall;
use camshaft_bytecode::Opcode;

use super::{Call, Condition, GcPoint, Graph, Op};

/// A part of memory. Accesses to different regions never touch the same word.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Region(u8);

impl Region {
    /// What never changes once it has been initialized.
    pub const IMMUTABLE: Region = Region(0);
    pub const OBJECT_SHAPES: Region = Region(1);
    pub const ARRAY_SHAPES: Region = Region(2);
    /// What only the runtime changes.
    pub const RUNTIME: Region = Region(3);
    pub const OUT_OF_LINE_POINTERS: Region = Region(4);
    pub const ELEMENTS_POINTERS: Region = Region(5);
    pub const LENGTHS: Region = Region(6);
    pub const ELEMENTS: Region = Region(7);
    pub const TYPED_ELEMENTS: Region = Region(8);
    pub const COLLECTIONS: Region = Region(9);
    /// The state of generators and of `for-in` loops.
    pub const ITERATION: Region = Region(10);
    const FIRST_VARIABLE: u8 = 11;
    const FIRST_FIELD: u8 = 32;
    pub const COUNT: usize = 64;

    fn hashed(bits: u64, first: u8, end: u8) -> Region {
        Region(first + ((bits.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) % u64::from(end - first)) as u8)
    }

    /// The fields that have this key, among others.
    pub fn field(key: u64) -> Region {
        Region::hashed(key, Region::FIRST_FIELD, Region::COUNT as u8)
    }

    /// A property cell by its address, or the scope slots that have this index.
    pub fn variable(identity: u64) -> Region {
        Region::hashed(identity, Region::FIRST_VARIABLE, Region::FIRST_FIELD)
    }

    pub fn index(self) -> usize {
        self.0.into()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub struct Regions(u64);

impl Regions {
    const NONE: Regions = Regions(0);
    const ALL: Regions = Regions(!1);

    fn of(region: Region) -> Regions {
        Regions(1 << region.0 & Regions::ALL.0)
    }

    pub fn contains(self, region: Region) -> bool {
        self.0 >> region.0 & 1 != 0
    }

    pub fn union(self, other: Regions) -> Regions {
        Regions(self.0 | other.0)
    }

    pub fn indices(self) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(self.0), |rest| Some(rest & rest.wrapping_sub(1)))
            .take_while(|&rest| rest != 0)
            .map(|rest| rest.trailing_zeros() as usize)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// A function of its inputs and of the region that it reads: it can be shared, moved and dropped.
    Pure,
    /// The same, but if it has a frame state then it checks something that matters even when it is unused.
    Check,
    /// It stays where it is, but can be dropped.
    Pinned,
    /// It stays where it is.
    Effect,
}

pub struct Effects {
    pub role: Role,
    pub reads: Region,
    pub writes: Regions,
    /// Whether a collection can happen in it.
    pub may_collect: bool,
}

impl Condition {
    fn reads(self, graph: &Graph) -> Region {
        use Condition::*;
        match self {
            Int(_) | Float(_) | Same | StrictlyEqual | Truthy | TypeOf(_) | Nullish | Smi | Cell | Object | IsApply => {
                Region::IMMUTABLE
            }
            // A store that is shared stays so, and one that is not never becomes so.
            HasFlags(_) | IsA(_) => Region::IMMUTABLE,
            HasShape(set) => graph[set].region,
            SlotIsWatched(_) | Inherits => Region::RUNTIME,
        }
    }
}

impl Call {
    /// Whatever can run JavaScript writes everything.
    fn writes(self) -> Regions {
        use Opcode::*;
        match self {
            Self::Runtime(RuntimeCall::ConcatStrings) => Regions::NONE,
            Self::SlowPath(CreateObject | CreateArray | CreateConstantArray | CreateRest | CreateRegExp) => {
                Regions::NONE
            }
            Self::SlowPath(CreateClosure | CreateScope | CloneScope | CreateArguments | Catch) => Regions::NONE,
            Self::Runtime(RuntimeCall::InsertInCollection) => Regions::of(Region::COLLECTIONS),
            Self::Runtime(RuntimeCall::WidenElements) => {
                let regions =
                    [Region::ARRAY_SHAPES, Region::OBJECT_SHAPES, Region::ELEMENTS_POINTERS, Region::ELEMENTS];
                regions.into_iter().map(Regions::of).fold(Regions::NONE, Regions::union)
            }
            _ => Regions::ALL,
        }
    }
}

impl Op {
    pub fn effects(self, graph: &Graph) -> Effects {
        use {Op::*, Role::*};
        let reading = |role, reads| Effects { role, reads, writes: Regions::NONE, may_collect: false };
        let plain = |role| reading(role, Region::IMMUTABLE);
        let writing = |region| Effects { writes: Regions::of(region), ..plain(Effect) };
        let collecting = |effects| Effects { may_collect: true, ..effects };
        let asking = |role, condition: Condition| Effects {
            may_collect: condition == Condition::StrictlyEqual,
            ..reading(role, condition.reads(graph))
        };
        match self {
            Constant(_) | ArgumentCount | Argument | ToTagged | BoxDouble | UnsignedToFloat64 | HoleToUndefined
            | CodeUnit => plain(Pure),
            Int(_) | Shift(_) | CountLeadingZeros | ClampToByte | Pick(_) => plain(Pure),
            Float(_) | FloatUnary(_) | Round | Least | Greatest | Math(_) => plain(Pure),
            Flatten | StringOfCodeUnit => collecting(plain(Pure)),
            ToInt32(_) | ToFloat64(_) | Truncate(_) | Checked(..) | Divide | Remainder => plain(Check),
            Test(Condition::Inherits, _) => asking(Check, Condition::Inherits),
            Test(condition, _) => asking(Pure, condition),
            Guard(condition, ..) => asking(Check, condition),
            Branch(condition) => asking(Effect, condition),
            Refine(condition, _) => reading(Pinned, condition.reads(graph)),
            Virtual | Phi | FrameSlot(_) | NewTarget | PassedAddress(_) => plain(Pinned),
            Allocate { collection: GcPoint::Folded, .. } => plain(Pinned),
            Allocate { .. } => collecting(plain(Pinned)),

            Load(access) => reading(Pure, access.region),
            LoadPrototype => reading(Pure, Region::RUNTIME),
            LoadElement => reading(Pure, Region::ELEMENTS),
            LoadTyped(_) | LoadBytes(..) => reading(Pure, Region::TYPED_ELEMENTS),
            Store(access, _) => writing(access.region),
            SetShape(_) => Effects { writes: Regions::of(Region::OBJECT_SHAPES), ..plain(Effect) },
            StoreElement(_) => writing(Region::ELEMENTS),
            StoreTyped(_) | StoreBytes(..) => writing(Region::TYPED_ELEMENTS),
            ReserveElements => collecting(writing(Region::ELEMENTS_POINTERS)),
            ReserveOutOfLine(_) => collecting(writing(Region::OUT_OF_LINE_POINTERS)),

            Leaf(RuntimeCall::TypeOf) => plain(Pure),
            Leaf(RuntimeCall::NumberToString | RuntimeCall::CompareStrings) => collecting(plain(Pure)),
            Leaf(RuntimeCall::LookUpInCollection) => collecting(reading(Pure, Region::COLLECTIONS)),
            // What these read or write is in no one region.
            Leaf(RuntimeCall::HasOwnProperty | RuntimeCall::StepIterator | RuntimeCall::NewStore) => {
                collecting(plain(Effect))
            }
            Leaf(call) => unreachable!("{call:?} is not a leaf"),
            Call(call) => collecting(Effects { writes: call.writes(), ..plain(Effect) }),
            Poll | Pass(_) | PassNewTarget | Jump | Switch(_) | Return | Deoptimize(_) | Unreachable => plain(Effect),
        }
    }
}
