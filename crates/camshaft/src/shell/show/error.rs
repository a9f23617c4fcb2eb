//! An error is shown as its stack, and then whatever properties the stack leaves out.

use camshaft_runtime::*;

use super::Printer;
use super::label::{Label, ancestors};

const FRAME_START: &str = "\n    at ";

impl Printer<'_> {
    pub(super) fn is_error(&mut self, object: Gc<Object>) -> bool {
        let prototype = self.vm.builtin(Builtin::ErrorPrototype);
        object.cell_type() == CellType::Error || ancestors(self.vm, object).any(|ancestor| ancestor == prototype)
    }

    pub(super) fn error_head(&mut self, error: Gc<Object>, label: &Label, keys: &mut Keys) -> Completion<String> {
        let names = &self.vm.names;
        let [name, message, stack] = [names.name, names.message, names.stack].map(|key| self.text_at(error, key));
        let (name, message) = (name.unwrap_or_else(|| "Error".into()), message.unwrap_or_default());
        let stack = stack.filter(|stack| !stack.is_empty()).unwrap_or_else(|| {
            let separator = if name.is_empty() || message.is_empty() { "" } else { ": " };
            format!("{name}{separator}{message}")
        });
        *keys = self.error_keys(error, keys, &stack)?;

        let stack = with_class_name(stack, &name, label);
        let after_message = stack.split_once(&message).map_or(stack.as_str(), |(_, rest)| rest);
        let head = if after_message.contains(FRAME_START) { stack } else { format!("[{stack}]") };
        Ok(head.replace('\n', &format!("\n{}", " ".repeat(self.indent()))))
    }

    fn text_at(&mut self, error: Gc<Object>, key: PropertyKey) -> Option<String> {
        self.vm.peek_string(error, key).map(|text| text.to_rust_string(self.vm))
    }

    /// Leaves out what the stack already says, and adds the errors that led to this one.
    fn error_keys(&mut self, error: Gc<Object>, listed: &Keys, stack: &str) -> Completion<Keys> {
        let mut keys = Keys::default();
        for key in listed.iter() {
            let is_in_heading = [self.vm.names.name, self.vm.names.message, self.vm.names.stack].contains(&key);
            if !(is_in_heading && self.text_at(error, key).is_some_and(|text| stack.contains(&text))) {
                keys.push(self.vm, key);
            }
        }
        let (cause, errors) = (self.vm.names.cause, self.vm.key("errors"));
        let has_errors = self.vm.peek(error, errors).is_some_and(|errors| errors.downcast::<Array>().is_some());
        for (key, is_present) in [(cause, error.has_own_property(self.vm, cause)?), (errors, has_errors)] {
            if is_present && !listed.iter().any(|each| each == key) {
                keys.push(self.vm, key);
            }
        }
        Ok(keys)
    }
}

/// A subclass that sets no `name` has its parent's in the stack.
fn with_class_name(stack: String, name: &str, label: &Label) -> String {
    let rest = stack.strip_prefix(name).filter(|rest| rest.is_empty() || rest.starts_with([':', '\n']));
    let Some(rest) = rest.filter(|_| name.ends_with("Error")) else { return stack };
    match label.text(name, "") {
        class if class.contains(name) => format!("{class}{rest}"),
        class => format!("{class} [{name}]{rest}"),
    }
}
