//! Getting back the values of a site from an optimized frame, and making the objects that its code never allocated.

use std::ptr::NonNull;

use camshaft_abi::cell::ElementsKind;
use camshaft_abi::deopt::{Destination, Location, Representation};
use camshaft_abi::layout::store::COPY_ON_WRITE;
use camshaft_abi::value::{self, FieldType};
use camshaft_heap::Gc;

use super::OptimizedCode;
use crate::cell::downcast;
use crate::stack::Frame;
use crate::{Array, Vm};

fn boxed(representation: Representation, bits: u64) -> u64 {
    match representation {
        Representation::Tagged | Representation::Raw => bits,
        Representation::Int32 => value::box_smi(bits as i32),
        Representation::Boolean => value::box_boolean(bits as u32 != 0),
        Representation::Float64 => value::box_number(f64::from_bits(bits)),
    }
}

impl Vm {
    /// The bits of each listed value. This does not collect, and nothing may until they are on the stack.
    pub(super) fn recover_values(
        &mut self,
        frame: Frame,
        code: &OptimizedCode,
        listed: &[(Destination, Location)],
    ) -> Vec<u64> {
        let sizes = listed.iter().filter_map(|&(destination, _)| match destination {
            Destination::Header(size) => Some(usize::from(size)),
            _ => None,
        });
        let cells: Vec<NonNull<u8>> = sizes
            .map(|size| self.heap.bump_allocate(size).unwrap_or_else(|| self.heap.allocate_or_abort(size)))
            .collect();
        let read = |&(_, location): &(Destination, Location)| match location {
            Location::Constant(index) => code.metadata().constants[index as usize],
            Location::Virtual(index) => cells[index as usize].expose_provenance().get() as u64,
            Location::Stack(representation, offset) => boxed(representation, frame.word(offset).get()),
            Location::Register(representation, index) => {
                let registers = &self.context.saved_registers[usize::from(representation == Representation::Float64)];
                boxed(representation, registers[usize::from(index)])
            }
        };
        let values: Vec<u64> = listed.iter().map(read).collect();

        let mut started = 0;
        for (&(destination, _), &bits) in listed.iter().zip(&values) {
            started += usize::from(matches!(destination, Destination::Header(_)));
            // SAFETY: the optimizer lists for each cell the stores that its code would have made to one of that size.
            unsafe {
                match destination {
                    Destination::Passed | Destination::Register(_) => {}
                    Destination::Header(_) => cells[started - 1].cast().write(bits),
                    Destination::Field(offset) => cells[started - 1].add(offset.into()).cast().write(bits),
                    Destination::IntegerField(offset) => {
                        cells[started - 1].add(offset.into()).cast().write(bits as u32)
                    }
                }
            }
        }
        // SAFETY: the cells are whole now.
        let arrays = cells.into_iter().filter_map(|cell| downcast::<Array>(unsafe { Gc::from_pointer(cell) }));
        for array in arrays.filter(|array| !array.store().header().has(COPY_ON_WRITE)) {
            // An unboxed double has come back as a Smi if it could.
            if let ElementsKind::Dense { contents: FieldType::Number, .. } = array.elements_kind(self) {
                array.store().box_as_doubles(0..array.length() as usize);
            }
        }
        values
    }
}
