//! Indexed access to arrays, typed arrays and strings.

use camshaft_abi::cache::{Action, flags};
use camshaft_abi::calls::RuntimeCall;
use camshaft_abi::cell::{ElementsKind, Header, TypedKind};
use camshaft_abi::deopt::{Reason, Representation};
use camshaft_abi::layout::{array, object, store, typed_array};
use camshaft_abi::value::{FieldType, HOLE};
use camshaft_masm::{Alu, Cond, FloatUnary};

use super::{Builder, Step};
use crate::ir::{Accept, Access, Barrier, Call, Condition, NodeId, Op, Region, Type};
use crate::snapshot::{Case, Detail};

const IN_BOUNDS: Condition = Condition::Int(Cond::Below);

fn flags_of(group: &[Case]) -> u8 {
    group.iter().fold(0, |all, case| all | case.entry.flags)
}

/// The type of the elements of a dense kind, holes included.
pub(super) fn element_type(kind: ElementsKind) -> Type {
    let ElementsKind::Dense { contents, holey } = kind else { return Type::VALUE | Type::HOLE };
    (if contents == FieldType::Number { Type::DOUBLE } else { Type::of_field(contents) })
        | if holey { Type::HOLE } else { Type::NONE }
}

impl Builder<'_> {
    fn kind_of(&self, case: &Case) -> ElementsKind {
        self.snapshot.shapes[&case.entry.shape].elements
    }

    /// The receiver, the index and the entries of a site that has met only indices.
    fn indexed(&mut self, is_inline: impl Fn(&Self, &Case) -> bool) -> Step<Option<(NodeId, NodeId, Vec<Case>)>> {
        let Some((cases, site_flags)) =
            self.cases(is_inline)?.filter(|(_, site)| site & (flags::NAMED | flags::UNPREDICTABLE) == 0)
        else {
            return Some(None);
        };
        let is_double = site_flags & flags::DOUBLE_INDEX != 0
            || self.graph[self.input(1)].representation == Representation::Float64;
        let index = self.convert(Op::ToInt32(if is_double { Accept::Number } else { Accept::Smi }), self.input(1));
        Some(Some((self.tagged_input(0), index, cases.to_vec())))
    }

    /// Runs `access` for an index below `length`. If `may_miss`, one past the end gives `undefined`.
    fn within(
        &mut self,
        index: NodeId,
        length: NodeId,
        may_miss: bool,
        access: impl FnOnce(&mut Self, NodeId) -> NodeId,
    ) -> Step<NodeId> {
        if !may_miss {
            let index = self.guard(IN_BOUNDS, &[index, length], Reason::OutOfBounds);
            return Some(access(self, index));
        }
        let inside = |builder: &mut Self| {
            let index = builder.add(Op::Refine(IN_BOUNDS, true), &[index]);
            Some(access(builder, index))
        };
        self.choose(IN_BOUNDS, &[index, length], inside, |builder| {
            builder.guard_not_negative(index);
            Some(builder.undefined())
        })
    }

    fn guard_not_negative(&mut self, index: NodeId) -> NodeId {
        let zero = self.graph.int32(0);
        self.guard(Condition::Int(Cond::Ge), &[index, zero], Reason::OutOfBounds)
    }

    pub(super) fn array_elements(&mut self, array: NodeId) -> NodeId {
        self.load(array, array::ELEMENTS, Region::ELEMENTS_POINTERS, Type::INTERNAL)
    }

    /// The store of a dense object, and the bound on its indices.
    fn dense_elements(&mut self, receiver: NodeId, action: Action) -> (NodeId, NodeId) {
        if action != Action::ObjectElement {
            return (self.array_elements(receiver), self.array_length(receiver));
        }
        let out_of_line = self.out_of_line(receiver);
        let elements = self.load(out_of_line, object::OUT_OF_LINE_ELEMENTS, Region::ELEMENTS_POINTERS, Type::INTERNAL);
        (elements, self.load_int32(elements, Header::LENGTH, Region::IMMUTABLE))
    }

    /// For a constant array this assumes what its length does.
    pub(super) fn typed_data(&mut self, array: NodeId) -> NodeId {
        match self.detail(array) {
            Some(&Detail::TypedArray { data, .. }) => self.graph.raw(data),
            _ => self.add(
                Op::Load(Access {
                    offset: typed_array::DATA,
                    representation: Representation::Raw,
                    region: Region::RUNTIME,
                }),
                &[array],
            ),
        }
    }

    pub(super) fn get_element(&mut self) -> Step<NodeId> {
        let Some((receiver, index, cases)) = self.indexed(|_, case| case.entry.action() != Action::Runtime)? else {
            return Some(self.slow_path());
        };
        // What a missing element reads as was worked out for each shape apart.
        let same = |_: &Self, a: &Case, b: &Case| {
            (a.entry.action, a.entry.offset, a.entry.flags) == (b.entry.action, b.entry.offset, b.entry.flags)
        };
        self.dispatch(receiver, &cases, same, |builder, receiver, group| {
            let (entry, may_miss) = (group[0].entry, flags_of(group) & flags::OUT_OF_BOUNDS != 0);
            match entry.action() {
                Action::TypedElement => {
                    let (kind, length, data) = (
                        TypedKind::ALL[entry.offset as usize],
                        builder.typed_array_length(receiver),
                        builder.typed_data(receiver),
                    );
                    builder.within(index, length, may_miss, |builder, index| {
                        let element = builder.add(Op::LoadTyped(kind), &[data, index]);
                        if kind == TypedKind::Uint32 {
                            builder.unsigned(element, entry.flags & flags::NOT_SMI != 0)
                        } else {
                            element
                        }
                    })
                }
                Action::StringElement => {
                    let length = builder.string_length(receiver);
                    builder.within(index, length, may_miss, |builder, index| {
                        let unit = builder.code_unit(receiver, index);
                        builder.add(Op::StringOfCodeUnit, &[unit])
                    })
                }
                action => {
                    let ty = builder.elements_type(group);
                    let (elements, length) = builder.dense_elements(receiver, action);
                    builder.within(index, length, may_miss, |builder, index| {
                        let operands = [builder.typed(Op::LoadElement, &[elements, index], ty), builder.constant(HOLE)];
                        match entry.flags & flags::HOLE {
                            0 => builder.guard_that(Condition::Same, false, &operands, Reason::Hole),
                            _ => builder.add(Op::HoleToUndefined, &operands[..1]),
                        }
                    })
                }
            }
        })
    }

    /// `index in array`
    pub(super) fn has_element(&mut self) -> Step<NodeId> {
        let is_dense =
            |_: &Self, case: &Case| matches!(case.entry.action(), Action::ArrayElement | Action::ObjectElement);
        let Some((receiver, index, cases)) = self.indexed(is_dense)? else {
            return Some(self.slow_path_giving(Type::BOOLEAN));
        };
        let same = |_: &Self, a: &Case, b: &Case| (a.entry.action, a.entry.flags) == (b.entry.action, b.entry.flags);
        self.dispatch(receiver, &cases, same, |builder, receiver, group| {
            let (entry, ty) = (group[0].entry, builder.elements_type(group));
            let (elements, length) = builder.dense_elements(receiver, entry.action());
            let found = builder.within(index, length, entry.flags & flags::OUT_OF_BOUNDS != 0, |builder, index| {
                let operands = [builder.typed(Op::LoadElement, &[elements, index], ty), builder.constant(HOLE)];
                if entry.flags & flags::HOLE != 0 {
                    return builder.add(Op::Test(Condition::Same, false), &operands);
                }
                builder.guard_that(Condition::Same, false, &operands, Reason::Hole);
                builder.graph.boolean(true)
            })?;
            Some(builder.add(Op::Test(Condition::Truthy, true), &[found]))
        })
    }

    fn elements_type(&self, group: &[Case]) -> Type {
        group.iter().fold(Type::NONE, |ty, case| ty | element_type(self.kind_of(case)))
    }

    /// `index` has been checked.
    pub(super) fn code_unit(&mut self, string: NodeId, index: NodeId) -> NodeId {
        let flat = self.add(Op::Flatten, &[string]);
        self.add(Op::CodeUnit, &[flat, index])
    }

    pub(super) fn set_element(&mut self) -> Step<NodeId> {
        let is_inline = |builder: &Self, case: &Case| match case.entry.action() {
            Action::ObjectElement => case.entry.flags & flags::OUT_OF_BOUNDS == 0,
            Action::TypedElement => true,
            action => {
                action != Action::Runtime
                    && builder.snapshot.shapes[&case.entry.shape].cell_type == camshaft_abi::cell::CellType::Array
            }
        };
        let Some((receiver, index, cases)) = self.indexed(is_inline)? else { return Some(self.slow_path()) };
        let (widening, cases): (Vec<Case>, Vec<Case>) =
            cases.iter().partition(|case| case.entry.action() == Action::WidenElements);
        if cases.is_empty() {
            return Some(self.slow_path());
        }
        self.widen_elements(receiver, widening)?;
        let (value, same) = (self.input(2), |builder: &Self, a: &Case, b: &Case| {
            builder.kind_of(a) == builder.kind_of(b) && a.entry.action == b.entry.action
        });
        self.dispatch(receiver, &cases, same, |builder, receiver, group| {
            match (builder.kind_of(&group[0]), group[0].entry.action()) {
                (ElementsKind::Typed(kind), _) => builder.store_typed(receiver, index, value, kind, flags_of(group))?,
                (kind, action) => builder.store_dense(receiver, index, value, kind, action, flags_of(group)),
            }
            Some(value)
        })
    }

    /// Moves the receiver to the kind that the site has moved others of its shape to.
    fn widen_elements(&mut self, receiver: NodeId, mut widening: Vec<Case>) -> Step {
        // One widening may lead on to another.
        widening.sort_by_key(|case| match self.kind_of(case) {
            ElementsKind::Dense { contents, holey } => Some((contents, holey)),
            _ => None,
        });
        for case in widening {
            let (cell, from) =
                (self.guard(Condition::Cell, &[receiver], Reason::NotACell), self.shape_set([case.entry.shape]));
            self.shape_set([case.entry.new_shape]);
            let widen = |builder: &mut Self| {
                let arguments = [cell, builder.graph.raw(case.entry.new_shape.0.into())];
                builder.mark_cold();
                builder.checked(Op::Call(Call::Runtime(RuntimeCall::WidenElements)), &arguments);
                Some(cell)
            };
            self.choose(Condition::HasShape(from), &[cell], widen, |_| Some(cell))?;
        }
        Some(())
    }

    /// Checks that a value suits a dense kind, and boxes it as that kind has it.
    pub(super) fn as_element(&mut self, value: NodeId, kind: ElementsKind) -> NodeId {
        match kind {
            ElementsKind::Dense { contents: FieldType::Number, .. } => {
                let double = self.float(value, Accept::Number);
                self.add(Op::BoxDouble, &[double])
            }
            ElementsKind::Dense { contents, .. } => self.admitted(value, contents),
            _ => unreachable!("{kind:?} is not dense"),
        }
    }

    fn store_dense(
        &mut self,
        receiver: NodeId,
        index: NodeId,
        value: NodeId,
        kind: ElementsKind,
        action: Action,
        seen: u8,
    ) {
        let (value, (mut elements, length)) = (self.as_element(value, kind), self.dense_elements(receiver, action));
        let may_grow = seen & flags::OUT_OF_BOUNDS != 0;
        let index = match kind {
            ElementsKind::Dense { holey: true, .. } if may_grow => self.guard_not_negative(index),
            _ => self.guard(
                Condition::Int(if may_grow { Cond::BelowEq } else { Cond::Below }),
                &[index, length],
                Reason::OutOfBounds,
            ),
        };
        if may_grow || seen & flags::COPY_ON_WRITE != 0 {
            elements = self.checked(Op::ReserveElements, &[receiver, index]);
        } else if action != Action::ObjectElement {
            elements =
                self.guard_that(Condition::HasFlags(store::COPY_ON_WRITE), false, &[elements], Reason::CopyOnWrite);
        }
        if may_grow {
            let one = self.graph.int32(1);
            let end = self.add(Op::Int(Alu::Add), &[index, one]);
            let length = self.add(Op::Pick(Cond::Gt), &[length, end]);
            self.store(receiver, array::LENGTH, Region::LENGTHS, length);
        }
        self.add(Op::StoreElement(Barrier::Needed), &[elements, index, value]);
    }

    fn store_typed(&mut self, array: NodeId, index: NodeId, value: NodeId, kind: TypedKind, seen: u8) -> Step {
        let accept = match seen {
            _ if seen & flags::NOT_NUMBER != 0 => Accept::NumberOrOddball,
            _ if seen & flags::NOT_SMI != 0 || kind.is_float() => Accept::Number,
            _ => Accept::Smi,
        };
        let value = match (kind, accept) {
            (TypedKind::Float32 | TypedKind::Float64, _) => self.float(value, accept),
            (TypedKind::Uint8Clamped, Accept::Smi) => {
                let integer = self.smi(value);
                self.add(Op::ClampToByte, &[integer])
            }
            (TypedKind::Uint8Clamped, _) => {
                // A NaN passes through both bounds, and truncates to zero.
                let (double, low, high) =
                    (self.float(value, accept), self.graph.float64(0.0), self.graph.float64(255.0));
                let double = self.add(Op::Greatest, &[double, low]);
                let double = self.add(Op::Least, &[double, high]);
                let double = self.add(Op::FloatUnary(FloatUnary::NearestEven), &[double]);
                self.truncated(double, Accept::Number)
            }
            _ => self.truncated(value, accept),
        };
        let (length, data) = (self.typed_array_length(array), self.typed_data(array));
        let store = |builder: &mut Self, index| {
            builder.add(Op::StoreTyped(kind), &[data, index, value]);
            builder.undefined()
        };
        self.within(index, length, seen & flags::OUT_OF_BOUNDS != 0, store).map(|_| ())
    }
}
