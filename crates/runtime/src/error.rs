//! Throwing and catching, error objects, and how messages show a value.

use std::fmt::Display;

use camshaft_heap::{Field, Gc, Trace, Tracer};

use crate::object::Addition;
use crate::stack::Activation;
use crate::{
    Accessor, Args, Array, Attributes, Builtin, CallStack, Completion, Function, JsString, Location, Native,
    NativeFunction, Object, Property, PropertyKey, StackFrame, StringBuilder, Throw, Unpacked, Value, Vm, cell, set,
};

/// How many calls the report of an uncaught exception shows.
const REPORTED_CALLS: usize = 10;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum ErrorKind {
    Error,
    Eval,
    Range,
    Reference,
    Syntax,
    Type,
    Uri,
}

impl ErrorKind {
    pub const fn prototype(self) -> Builtin {
        match self {
            ErrorKind::Error => Builtin::ErrorPrototype,
            ErrorKind::Eval => Builtin::EvalErrorPrototype,
            ErrorKind::Range => Builtin::RangeErrorPrototype,
            ErrorKind::Reference => Builtin::ReferenceErrorPrototype,
            ErrorKind::Syntax => Builtin::SyntaxErrorPrototype,
            ErrorKind::Type => Builtin::TypeErrorPrototype,
            ErrorKind::Uri => Builtin::UriErrorPrototype,
        }
    }
}

cell! {
    pub struct ErrorObject: Error extends Object {
        /// Where it was made.
        calls: Field<Option<CallStack>>,
        /// `None` until it is first read or assigned.
        stack: Field<Option<Value>>,
    }
}

impl ErrorObject {
    /// An error with its `stack`, and its `message` if there is one.
    pub fn new(vm: &mut Vm, prototype: Gc<Object>, message: Option<Gc<JsString>>) -> Gc<ErrorObject> {
        let calls = CallStack::capture(vm, None);
        ErrorObject::with_calls(vm, prototype, message, calls)
    }

    pub fn with_calls(
        vm: &mut Vm,
        prototype: Gc<Object>,
        message: Option<Gc<JsString>>,
        calls: Option<CallStack>,
    ) -> Gc<ErrorObject> {
        let object = Object::base_of::<ErrorObject>(vm, prototype);
        let error = vm.allocate(ErrorObject { object, calls: Field::new(calls), stack: Field::new(None) });
        let stack = ErrorObject::stack_property(vm);
        error.add_named(vm, vm.names.stack, stack, Addition::Literal);
        if let Some(message) = message {
            error.add_named(vm, vm.names.message, Property::data(message, Attributes::HIDDEN), Addition::Literal);
        }
        error
    }

    pub fn calls(&self) -> Option<CallStack> {
        self.calls.get()
    }

    /// Starts the stack afresh.
    pub fn set_calls(&self, vm: &mut Vm, calls: Option<CallStack>) {
        set!(vm, self.calls, calls);
        set!(vm, self.stack, None);
    }

    /// Few errors have their stack read, so its text is made only then, under the name and the message of that time.
    pub fn stack(&self, vm: &mut Vm) -> Value {
        self.stack.get().unwrap_or_else(|| {
            let stack = self.calls().map_or(Value::UNDEFINED, |calls| calls.format(vm, self.as_object()).into());
            self.set_stack(vm, stack);
            stack
        })
    }

    pub fn set_stack(&self, vm: &mut Vm, stack: Value) {
        set!(vm, self.stack, Some(stack));
    }

    pub fn stack_property(vm: &mut Vm) -> Property {
        Property::accessor(vm.stack_accessor(), Attributes::CONFIGURABLE)
    }

    pub(crate) fn new_stack_accessor(vm: &mut Vm) -> Gc<Accessor> {
        /// The receiver, or the nearest error that it inherits from.
        fn holder(vm: &Vm, args: Args) -> Option<Gc<ErrorObject>> {
            std::iter::successors(args.this().as_object(), |each| each.prototype(vm)).find_map(|each| each.downcast())
        }
        static HALVES: [Native; 2] = [
            Native::new("", 0, |vm, args| Ok(holder(vm, args).map_or(Value::UNDEFINED, |error| error.stack(vm)))),
            Native::new("", 1, |vm, args| {
                holder(vm, args).inspect(|error| error.set_stack(vm, args.get(0)));
                Ok(Value::UNDEFINED)
            }),
        ];
        let [getter, setter] = HALVES.each_ref().map(|native| Some(NativeFunction::new(vm, native, None).as_object()));
        Accessor::new(vm, getter, setter)
    }
}

/// The pending exception, or the last one caught. A termination has no value, and nothing catches it.
#[derive(Default)]
pub(crate) struct Thrown {
    value: Option<Value>,
    /// Where it was first thrown, innermost first. Rethrowing, as `finally` does, keeps this.
    activations: Vec<Activation>,
    /// For a syntax error, what could not be parsed.
    pub(crate) location: Option<Location>,
    /// The engine made the error, where it could not call `Error.prepareStackTrace`.
    is_unprepared: bool,
}

impl Trace for Thrown {
    fn trace(&self, tracer: &mut Tracer) {
        self.value.trace(tracer);
        self.activations.iter().for_each(|activation| tracer.mark(activation.code));
    }
}

/// An exception that nothing caught, as plain data.
pub struct Exception {
    /// For an error, its name and message.
    pub description: String,
    pub location: Option<Location>,
    pub stack: Vec<StackFrame>,
}

impl Vm {
    pub fn throw(&mut self, value: Value) -> Throw {
        if self.thrown.value != Some(value) || value.as_object().is_none() {
            let mut activations = std::mem::take(&mut self.thrown.activations);
            activations.clear();
            activations.extend(self.visible_activations().take(REPORTED_CALLS));
            self.thrown = Thrown { value: Some(value), activations, ..Thrown::default() };
        }
        Throw(())
    }

    /// Ends the script, past every `catch` and `finally`.
    pub fn terminate(&mut self) -> Throw {
        self.thrown = Thrown {
            value: None,
            activations: self.visible_activations().take(REPORTED_CALLS).collect(),
            ..Thrown::default()
        };
        Throw(())
    }

    /// Takes the pending exception, unless it is a termination.
    pub fn catch(&mut self, throw: Throw) -> Completion {
        self.thrown.value.filter(|_| self.panic.is_none()).ok_or(throw)
    }

    /// [`Vm::catch`], for an exception that JavaScript is about to see. It may run JavaScript.
    pub(crate) fn receive(&mut self, throw: Throw) -> Completion {
        let exception = self.catch(throw)?;
        if std::mem::take(&mut self.thrown.is_unprepared) {
            // If that fails, as it does near the end of the stack, the error keeps its plain `stack`.
            self.builtin(Builtin::PrepareStack).call(self, exception, &[]).or_else(|throw| self.catch(throw))?;
        }
        Ok(exception)
    }

    /// Takes the pending exception, to report it.
    pub fn take_exception(&mut self, throw: Throw) -> Exception {
        let value = self.catch(throw).ok();
        let is_error_like = |vm: &mut Vm, object: Gc<Object>| vm.peek_string(object, vm.names.message).is_some();
        let description = match value.and_then(Value::as_object).filter(|&object| is_error_like(self, object)) {
            Some(error) => self.error_heading(error).chars().to_string(),
            None => value.map_or("the script was interrupted".into(), |value| {
                format!("Uncaught {}", self.describe_quoted(value))
            }),
        };
        let thrown = std::mem::take(&mut self.thrown);
        // An error that is thrown again by a job, or for a rejection, is shown where it was made.
        let stack: Vec<StackFrame> = match value.and_then(|value| value.downcast::<ErrorObject>()?.calls()) {
            Some(calls) if thrown.activations.is_empty() => calls.frames().take(REPORTED_CALLS).collect(),
            _ => thrown.activations.iter().map(Activation::describe).collect(),
        };
        Exception {
            description,
            location: thrown.location.or(stack.first().map(|frame| frame.location.clone())),
            stack,
        }
    }

    #[cold]
    pub fn throw_error(&mut self, kind: ErrorKind, message: impl Display) -> Throw {
        let mut text = StringBuilder::new();
        text.push_str(&message.to_string());
        let (prototype, message) = (self.builtin(kind.prototype()), JsString::new(self, text.chars()));
        let error = ErrorObject::new(self, prototype, Some(message));
        let throw = self.throw(error.into());
        self.thrown.is_unprepared = true;
        throw
    }

    #[cold]
    pub fn type_error(&mut self, message: impl Display) -> Throw {
        self.throw_error(ErrorKind::Type, message)
    }

    #[cold]
    pub fn range_error(&mut self, message: impl Display) -> Throw {
        self.throw_error(ErrorKind::Range, message)
    }

    #[cold]
    pub fn reference_error(&mut self, message: impl Display) -> Throw {
        self.throw_error(ErrorKind::Reference, message)
    }

    #[cold]
    pub fn syntax_error(&mut self, message: impl Display) -> Throw {
        self.throw_error(ErrorKind::Syntax, message)
    }

    #[cold]
    pub fn stack_overflow(&mut self) -> Throw {
        self.range_error("Maximum call stack size exceeded")
    }

    /// An own or inherited data property, or an error's stack, found without running any JavaScript.
    pub fn peek(&mut self, mut object: Gc<Object>, key: PropertyKey) -> Option<Value> {
        loop {
            match object.stored_property(self, key) {
                Some(property) => {
                    let is_stack = key == self.names.stack && property.as_accessor() == Some(self.stack_accessor());
                    let error = object.downcast::<ErrorObject>().filter(|_| is_stack);
                    return error.map(|error| error.stack(self)).or(property.as_data());
                }
                None => object = object.prototype(self)?,
            }
        }
    }

    pub fn peek_string(&mut self, object: Gc<Object>, key: PropertyKey) -> Option<Gc<JsString>> {
        self.peek(object, key)?.as_string()
    }

    fn constructor_name(&mut self, object: Gc<Object>) -> Option<Gc<JsString>> {
        let constructor = self.peek(object, self.names.constructor)?.as_object()?;
        self.peek_string(constructor, self.names.name).filter(|name| !name.is_empty())
    }

    /// What is thrown need not be an error, and is then named after its constructor.
    fn error_heading(&mut self, error: Gc<Object>) -> StringBuilder {
        let default_name = self.constructor_name(error);
        self.name_and_message(error, default_name)
    }

    pub(crate) fn name_and_message(&mut self, error: Gc<Object>, default_name: Option<Gc<JsString>>) -> StringBuilder {
        let name = self.peek_string(error, self.names.name).or(default_name);
        let parts = [name, self.peek_string(error, self.names.message)];
        let mut heading = StringBuilder::new();
        for part in parts.into_iter().flatten().filter(|part| !part.is_empty()) {
            heading.push_str(if heading.chars().is_empty() { "" } else { ": " });
            heading.push_string(self, part);
        }
        heading
    }

    /// Shows a value in a message, without running any JavaScript.
    pub fn describe(&mut self, value: Value) -> String {
        let object = match value.unpack() {
            Unpacked::Symbol(symbol) => return PropertyKey::from(symbol).to_string(),
            Unpacked::Object(object) => object,
            _ => return value.to_string(self).map(|string| string.to_rust_string(self)).unwrap_or_default(),
        };
        if let Some(Ok(Some(text))) = object.downcast::<Function>().map(|function| function.source_text(self)) {
            text.to_rust_string(self)
        } else if let Some(function) = object.downcast::<NativeFunction>() {
            format!("function {}() {{ [native code] }}", function.native.name)
        } else if object.downcast::<ErrorObject>().is_some() {
            self.error_heading(object).chars().to_string()
        } else if object.downcast::<Array>().is_some() {
            "[object Array]".into()
        } else {
            self.constructor_name(object).map_or("[object Object]".into(), |name| format!("#<{}>", name.chars(self)))
        }
    }

    /// The same, with a string in quotes.
    pub fn describe_quoted(&mut self, value: Value) -> String {
        let shown = self.describe(value);
        if value.as_string().is_some() { format!("\"{shown}\"") } else { shown }
    }
}
