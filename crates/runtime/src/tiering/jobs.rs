use super::*;
#[derive(Default)]
pub(super) struct Jobs;
impl Jobs {
    pub(super) fn note_broken(&mut self, _: Gc<Header>, _: Option<Fact>) {}
    pub(super) fn trace(&self, _: &mut Tracer) {}
}
impl Vm {
    pub(super) fn install_finished_jobs(&mut self) {}
    pub(super) fn optimize(&mut self, function: Gc<Function>, _: Option<u32>) {
        function.code.tiers.setbacks.set(MAX_SETBACKS)
    }
}
