impl crate::code::FunctionCode {
    pub(super) fn sample_parameters(&self, _: crate::stack::Frame) {}
}
