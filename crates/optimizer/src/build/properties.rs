//! Named properties: the translation of a site's cache entries into guards and accesses.

use camshaft_abi::cache::Action;
use camshaft_abi::cell::{CellType, ShapeId};
use camshaft_abi::deopt::{Reason, Representation};
use camshaft_abi::layout::{accessor, array, object, store, string, typed_array};
use camshaft_abi::value::{FieldType, HOLE};
use camshaft_bytecode::{Opcode, TypeName};

use super::control::Join;
use super::{Builder, Step};
use crate::ir::{Condition, NodeId, Op, Region, Type};
use crate::snapshot::{Case, Detail, Feedback, Field, Place};

impl<'a> Builder<'a> {
    /// The site's entries and flags, if all that the entries do can be done inline.
    pub(super) fn cases(&mut self, is_inline: impl Fn(&Self, &Case) -> bool) -> Step<Option<(&'a [Case], u8)>> {
        Some(match self.feedback()? {
            Some(Feedback::Cache { cases, flags, holds })
                if !cases.is_empty() && cases.iter().all(|case| is_inline(self, case)) =>
            {
                self.assume(*holds);
                Some((cases, *flags))
            }
            _ => None,
        })
    }

    /// [`Builder::cases`] for a named property. A receiver that is being built here needs only the entry for its own
    /// shape, however many others the site has met. That is still guarded, since the shape is only likely.
    fn named_cases(&mut self, is_inline: impl Fn(&Self, &Case) -> bool) -> Step<Option<&'a [Case]>> {
        if let Some(Feedback::NamedCache { name, cases, holds }) = self.feedback()? {
            let is_usable = !cases.is_empty() && cases.iter().all(|case| is_inline(self, case));
            return Some(is_usable.then(|| {
                self.assume(*holds);
                self.guard_is(self.input(1), *name, Reason::WrongValue);
                &cases[..]
            }));
        }
        let instruction = self.frame.instruction;
        if let (Some(shape), Some(Feedback::Cache { cases, holds, .. })) =
            (self.likely_shape(self.input(0)), self.feedback()?)
        {
            let key = self.frame.function.constants[instruction.constant().0 as usize];
            let apart = self
                .snapshot
                .megamorphic
                .get(&(instruction.opcode, shape, key))
                .map(|(case, holds)| (case, &holds[..]));
            let own =
                cases.iter().find(|case| case.entry.shape == shape).map(|case| (case, std::slice::from_ref(holds)));
            if let Some((case, assumptions)) = own.or(apart).filter(|(case, _)| is_inline(self, case)) {
                self.graph.assumptions.extend(assumptions);
                return Some(Some(std::slice::from_ref(case)));
            }
        }
        Some(self.cases(is_inline)?.map(|(cases, _)| cases))
    }

    /// The shape that an object which is being built here was last given.
    pub(super) fn likely_shape(&self, object: NodeId) -> Option<ShapeId> {
        let &(shape, since) = self.fresh_shapes.get(&self.graph.unguarded(object))?;
        self.always_follows(since).then_some(shape)
    }

    /// Checks that a value is a cell with one of these shapes.
    pub(super) fn guard_shapes(&mut self, value: NodeId, shapes: impl IntoIterator<Item = ShapeId>) -> NodeId {
        let (cell, set) = (self.guard(Condition::Cell, &[value], Reason::NotACell), self.shape_set(shapes));
        self.guard(Condition::HasShape(set), &[cell], Reason::WrongShape)
    }

    /// Puts together the cases that `same` does not tell apart, and has `build` make the path for each such group,
    /// given the receiver as it has been checked.
    pub(super) fn dispatch(
        &mut self,
        receiver: NodeId,
        cases: &[Case],
        same: impl Fn(&Self, &Case, &Case) -> bool,
        mut build: impl FnMut(&mut Self, NodeId, &[Case]) -> Step<NodeId>,
    ) -> Step<NodeId> {
        let (numbers, cases): (Vec<Case>, Vec<Case>) =
            cases.iter().partition(|case| case.entry.shape == ShapeId::NUMBER);
        let mut groups: Vec<Vec<Case>> = Vec::new();
        for case in cases {
            match groups.iter_mut().find(|group| same(self, &group[0], &case)) {
                Some(group) => group.push(case),
                None => groups.push(vec![case]),
            }
        }

        let (mut join, is_number) = (Join::default(), Condition::TypeOf(TypeName::Number));
        let last = (|| {
            let Some((last, others)) = groups.split_last() else {
                let number = self.guard(is_number, &[receiver], Reason::NotANumber);
                return build(self, number, &numbers);
            };
            let mut take_if = |builder: &mut Self, condition, tested, group: &[Case]| {
                builder.branch(condition, true, &[tested], |builder| {
                    let refined = builder.refine(condition, tested);
                    let result = build(builder, refined, group);
                    builder.reach(&mut join, result);
                })
            };
            if !numbers.is_empty() {
                take_if(self, is_number, receiver, &numbers)?;
            }
            let cell = self.guard(Condition::Cell, &[receiver], Reason::NotACell);
            for group in others {
                let set = self.shape_set(group.iter().map(|case| case.entry.shape));
                take_if(self, Condition::HasShape(set), cell, group)?;
            }
            let checked = self.guard_shapes(cell, last.iter().map(|case| case.entry.shape));
            build(self, checked, last)
        })();
        self.join(join, last)
    }

    /// A value, on the path where a branch has found that a condition holds of it.
    pub(super) fn refine(&mut self, condition: Condition, value: NodeId) -> NodeId {
        if self.decide(condition, &[value]).is_some() { value } else { self.add(Op::Refine(condition, true), &[value]) }
    }

    /// The getter or setter of an entry, if it is known.
    fn accessor_half(&self, case: &Case, is_setter: bool) -> Option<u64> {
        let Detail::PropertyCell(Some(accessor)) = self.snapshot.cells.get(&case.entry.data)?.detail else {
            return None;
        };
        let Detail::Accessor { getter, setter } = self.snapshot.cells.get(&accessor.0)?.detail else { return None };
        if is_setter { setter } else { getter }
    }

    fn call_accessor(&mut self, case: &Case, receiver: NodeId, arguments: &[NodeId]) -> Step<NodeId> {
        self.cell_value(case.entry.data, Type::INTERNAL);
        let callee = self.constant(self.accessor_half(case, !arguments.is_empty())?);
        self.call_known(callee, receiver, arguments, self.frame.frequency)
    }

    fn call_own_getter(&mut self, receiver: NodeId, group: &[Case]) -> Step<NodeId> {
        let pair = self.load_field(receiver, group);
        if let Some(&Detail::Accessor { getter: Some(getter), .. }) = self.detail(pair) {
            let getter = self.constant(getter);
            return self.call_known(getter, receiver, &[], self.frame.frequency);
        }
        let operands =
            [self.load(pair, accessor::GETTER, Region::IMMUTABLE, Type::CALLABLE | Type::HOLE), self.constant(HOLE)];
        let getter = self.guard_that(Condition::Same, false, &operands, Reason::Hole);
        Some(self.call_opaquely(getter, receiver, &[]))
    }

    /// `name in object`
    pub(super) fn has_property(&mut self) -> Step<NodeId> {
        let Some(cases) = self.named_cases(|_, case| case.entry.action() != Action::Runtime)? else {
            return Some(self.slow_path_giving(Type::BOOLEAN));
        };
        let (receiver, is_there) = (self.tagged_input(0), |case: &Case| case.entry.action() != Action::Missing);
        self.dispatch(
            receiver,
            cases,
            |_, a, b| is_there(a) == is_there(b),
            |builder, _, group| Some(builder.graph.boolean(is_there(&group[0]))),
        )
    }

    pub(super) fn get_property(&mut self) -> Step<NodeId> {
        let is_super = self.frame.instruction.opcode == Opcode::GetSuperProperty;
        let is_inline = |builder: &Self, case: &Case| match case.entry.action() {
            Action::CellAccessor => builder.accessor_half(case, false).is_some(),
            Action::Cell | Action::Missing => true,
            action => action != Action::Runtime && !is_super,
        };
        let Some(cases) = self.named_cases(is_inline)? else { return Some(self.slow_path()) };
        let holder = self.tagged_input(0);
        self.receiver_shapes.insert(self.input(0), cases.iter().map(|case| case.entry.shape).collect());
        let same = |_: &Self, a: &Case, b: &Case| {
            (a.entry.action, a.entry.offset, a.entry.data) == (b.entry.action, b.entry.offset, b.entry.data)
        };
        let call = self.polymorphic_call_ahead(cases);
        self.dispatch(holder, cases, same, |builder, holder, group| {
            let entry = group[0].entry;
            let value = match entry.action() {
                Action::Cell => builder.cell_value(entry.data, Type::VALUE),
                Action::CellAccessor => {
                    let receiver = if is_super { builder.input(1) } else { holder };
                    builder.call_accessor(&group[0], receiver, &[])?
                }
                Action::InlineAccessor | Action::OutOfLineAccessor => builder.call_own_getter(holder, group)?,
                Action::Missing => builder.undefined(),
                Action::ArrayLength => builder.array_length(holder),
                Action::StringLength => builder.string_length(holder),
                Action::TypedArrayLength => builder.typed_array_length(holder),
                _ => builder.load_field(holder, group),
            };
            let Some(call) = call else { return Some(value) };
            builder.build_ahead(value, call, group.len() as f32 / cases.len() as f32);
            None
        })
    }

    pub(super) fn load_prototype(&mut self) -> NodeId {
        let object = self.tagged_input(0);
        match self.graph.value(object).and_then(|bits| self.snapshot.constants.get(&(bits, Place::Prototype))) {
            Some(&prototype) => self.assumed_constant(prototype),
            None => {
                // It is an object only on the paths that lead here.
                let object = self.add(Op::Refine(Condition::Object, true), &[object]);
                self.add(Op::LoadPrototype, &[object])
            }
        }
    }

    pub(super) fn array_length(&mut self, array: NodeId) -> NodeId {
        self.load_int32(array, array::LENGTH, Region::LENGTHS)
    }

    pub(super) fn string_length(&mut self, string: NodeId) -> NodeId {
        match self.detail(string) {
            Some(&Detail::String { length }) => self.graph.int32(length as i32),
            _ => self.load_int32(string, string::LENGTH, Region::IMMUTABLE),
        }
    }

    pub(super) fn typed_array_length(&mut self, array: NodeId) -> NodeId {
        match self.detail(array) {
            Some(&Detail::TypedArray { length, holds, .. }) => {
                self.assume(holds);
                self.graph.int32(length as i32)
            }
            _ => self.load_int32(array, typed_array::LENGTH, Region::RUNTIME),
        }
    }

    pub(super) fn out_of_line(&mut self, object: NodeId) -> NodeId {
        self.load(object, object::OUT_OF_LINE, Region::OUT_OF_LINE_POINTERS, Type::INTERNAL)
    }

    /// A field that is never overwritten, in any of the shapes, is in no region that can change.
    pub(super) fn field_region(&mut self, fields: impl Iterator<Item = Field> + Clone) -> Region {
        match fields.clone().find(|field| field.is_constant.is_none()) {
            Some(mutable) => Region::field(mutable.key),
            None => {
                self.graph.assumptions.extend(fields.filter_map(|field| field.is_constant));
                Region::IMMUTABLE
            }
        }
    }

    fn load_field(&mut self, object: NodeId, group: &[Case]) -> NodeId {
        let (offset, is_inline) =
            (group[0].entry.offset, matches!(group[0].entry.action(), Action::InlineField | Action::InlineAccessor));
        let place = if is_inline { Place::Inline(offset) } else { Place::OutOfLine(offset) };
        if let Some(&constant) = self.graph.value(object).and_then(|bits| self.snapshot.constants.get(&(bits, place))) {
            return self.assumed_constant(constant);
        }
        let fields = group.iter().filter_map(|case| case.field);
        let holds = fields.clone().map(|field| self.assumed(field.holds)).max().unwrap_or(FieldType::Any);
        let (region, holder) = (self.field_region(fields), if is_inline { object } else { self.out_of_line(object) });
        let is_accessor = matches!(group[0].entry.action(), Action::InlineAccessor | Action::OutOfLineAccessor);
        self.load(holder, offset as i32, region, if is_accessor { Type::INTERNAL } else { Type::of_field(holds) })
    }

    /// Checks that a value is what a field has held, and boxes it.
    pub(super) fn admitted(&mut self, value: NodeId, holds: FieldType) -> NodeId {
        // A double that is an integer can be stored as one, without widening the field.
        let is_double = self.graph[value].representation == Representation::Float64 || self.graph[value].op == Op::Phi;
        let value = if holds == FieldType::Smi && is_double { self.smi(value) } else { value };
        let value = self.tagged(value);
        match holds {
            FieldType::Smi => self.guard(Condition::Smi, &[value], Reason::NotASmi),
            FieldType::Number => self.guard(Condition::TypeOf(TypeName::Number), &[value], Reason::NotANumber),
            FieldType::Any => value,
        }
    }

    pub(super) fn set_property(&mut self) -> Step<NodeId> {
        let is_inline = |builder: &Self, case: &Case| match case.entry.action() {
            Action::CellAccessor => builder.accessor_half(case, true).is_some(),
            // The effects table counts on this code never changing an array's shape.
            _ if case.entry.new_shape != case.entry.shape => {
                builder.snapshot.shapes[&case.entry.shape].cell_type != CellType::Array
            }
            action => matches!(action, Action::InlineField | Action::OutOfLineField | Action::Cell),
        };
        let Some(cases) = self.named_cases(is_inline)? else { return Some(self.slow_path()) };
        let is_keyed = !matches!(self.frame.instruction.opcode, Opcode::SetProperty | Opcode::DefineProperty);
        let (receiver, value) = (self.tagged_input(0), self.input(1 + usize::from(is_keyed)));
        let held = |case: &Case| case.field.map(|field| field.holds.0);
        let same = |_: &Self, a: &Case, b: &Case| {
            let place = |case: &Case| {
                (case.entry.action, case.entry.offset, held(case), case.field.is_none().then_some(case.entry.data))
            };
            [a, b].iter().all(|case| case.entry.new_shape == case.entry.shape) && place(a) == place(b)
        };
        self.dispatch(receiver, cases, same, |builder, receiver, group| {
            match group[0].entry.action() {
                Action::Cell => _ = builder.set_cell(group[0].entry.data, value),
                Action::CellAccessor => _ = builder.call_accessor(&group[0], receiver, &[value])?,
                _ => builder.store_field(receiver, group, value, held(&group[0])?),
            }
            Some(value)
        })
    }

    /// A field that has widened since admits more than this checks for, so the store assumes nothing of its type.
    fn store_field(&mut self, object: NodeId, group: &[Case], value: NodeId, holds: FieldType) {
        let (entry, value) = (group[0].entry, self.admitted(value, holds));
        let is_addition = entry.new_shape != entry.shape;
        let holder = match entry.action() {
            Action::InlineField => object,
            _ if is_addition => self.add(Op::ReserveOutOfLine((entry.offset - store::VALUES as u32) / 8), &[object]),
            _ => self.out_of_line(object),
        };
        let region = self.field_region(group.iter().filter_map(|case| case.field));
        self.store(holder, entry.offset as i32, region, value);
        if is_addition {
            let set = self.shape_set([entry.new_shape]);
            self.add(Op::SetShape(set), &[object]);
            let (created, block) = (self.graph.unguarded(object), self.current());
            self.fresh_shapes.entry(created).and_modify(|fresh| *fresh = (entry.new_shape, block));
        }
    }
}
