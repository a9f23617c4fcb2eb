//! Whether the built-in properties that a fast path skips are still as the library made them.

use camshaft_runtime::*;

use crate::state::State;

#[derive(Clone, Copy)]
pub enum Protector {
    /// Methods of ordinary arrays make ordinary arrays.
    ArraySpecies,
    /// All that the matching methods read from an unmodified regular expression.
    RegExp,
}

/// For each protector, whether it held, and [`Vm::library_edits`] at the time.
#[derive(Default)]
pub struct Verdicts([Option<(bool, u64)>; Protector::RegExp as usize + 1]);

impl Protector {
    #[inline]
    pub fn holds(self, vm: &mut Vm) -> bool {
        let edits = vm.library_edits();
        match vm.state::<State>().protectors.0[self as usize] {
            Some((holds, checked_at)) if checked_at == edits => holds,
            _ => {
                let holds = self.check(vm);
                vm.state::<State>().protectors.0[self as usize] = Some((holds, edits));
                holds
            }
        }
    }

    #[cold]
    fn check(self, vm: &mut Vm) -> bool {
        let names = vm.names;
        let has_species = |vm: &mut Vm, constructor, prototype| {
            vm.is_pristine(prototype, names.constructor) && vm.is_pristine(constructor, names.symbol_species)
        };
        match self {
            Protector::ArraySpecies => has_species(vm, Builtin::Array, Builtin::ArrayPrototype),
            Protector::RegExp => {
                let symbols = [names.symbol_match, names.symbol_replace, names.symbol_search, names.symbol_split];
                let flags = crate::regexp::FLAG_NAMES.map(|(name, _)| vm.key(name));
                let mut keys = [names.exec, names.flags].into_iter().chain(symbols).chain(flags);
                keys.all(|key| vm.is_pristine(Builtin::RegExpPrototype, key))
                    && has_species(vm, Builtin::RegExp, Builtin::RegExpPrototype)
            }
        }
    }
}
