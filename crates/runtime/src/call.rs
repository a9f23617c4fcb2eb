//! Calls between Rust and generated code, in both directions.

use std::ops::Deref;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use camshaft_abi::calls::Stub;
use camshaft_abi::cell::CellType;
use camshaft_abi::frame::argument_word;
use camshaft_abi::layout::function::BASE_CONSTRUCTOR;
use camshaft_heap::Gc;

use crate::stack::Frame;
use crate::{
    Builtin, Completion, ElementsKind, Function, HeapCell, List, NativeFunction, Object, Store, Throw, Value, Vm,
};

/// The most arguments that an array can be spread into. The stack usually runs out first.
const MAX_ARGUMENTS: u64 = 1 << 20;

/// What a native function was called with. It dereferences to the arguments.
#[derive(Clone, Copy)]
pub struct Args {
    frame: Frame,
    new_target: Option<Gc<Object>>,
}

impl Args {
    #[inline]
    pub fn this(&self) -> Value {
        self.frame.receiver()
    }

    /// The argument at `index`, or `undefined`.
    #[inline]
    pub fn get(&self, index: usize) -> Value {
        self.frame.arguments().get(index).copied().unwrap_or(Value::UNDEFINED)
    }

    /// The arguments from `start` on, if there are any.
    #[inline]
    pub fn from(&self, start: usize) -> &[Value] {
        self.frame.arguments().get(start..).unwrap_or_default()
    }

    #[inline]
    pub fn callee(&self) -> Gc<NativeFunction> {
        self.frame.callee().downcast().expect("the frame is a native function's")
    }

    /// The cell that the callee was made with.
    pub fn captured<T: HeapCell>(&self) -> Gc<T> {
        self.callee().data.and_then(Value::downcast).expect("the function has captured a cell of that type")
    }

    #[inline]
    pub fn new_target(&self) -> Option<Gc<Object>> {
        self.new_target
    }
}

impl Deref for Args {
    type Target = [Value];

    #[inline]
    fn deref(&self) -> &[Value] {
        self.frame.arguments()
    }
}

impl Object {
    /// Calls an object that is callable.
    #[inline]
    pub fn call(&self, vm: &mut Vm, this: Value, arguments: &[Value]) -> Completion {
        assert!(self.is_callable());
        vm.enter_generated_code(self.gc(), this, arguments, 0)
    }

    /// Calls a constructor. `new_target` is one too.
    pub fn construct(&self, vm: &mut Vm, arguments: &[Value], new_target: Gc<Object>) -> Completion<Gc<Object>> {
        let receiver = vm.create_receiver(self.as_value(), new_target)?;
        let result = vm.call_with_new_target(self.gc(), receiver, arguments, new_target)?;
        Ok(result.as_object().or(receiver.as_object()).expect("a constructor that makes its receiver returns it"))
    }
}

impl Value {
    #[inline]
    pub fn to_callable(self, vm: &mut Vm) -> Completion<Gc<Object>> {
        self.as_callable().ok_or_else(|| {
            let shown = vm.describe_quoted(self);
            vm.type_error(format!("{shown} is not a function"))
        })
    }

    pub fn call(self, vm: &mut Vm, this: Value, arguments: &[Value]) -> Completion {
        self.to_callable(vm)?.call(vm, this, arguments)
    }

    /// <https://tc39.es/ecma262/#sec-createlistfromarraylike>
    pub fn to_argument_list(self, vm: &mut Vm) -> Completion<List> {
        let object = self.as_object().ok_or_else(|| vm.type_error("CreateListFromArrayLike called on non-object"))?;
        let length = vm.argument_count_of(object)?;
        object.read_arguments(vm, length)
    }
}

impl Object {
    /// The store of an array or an arguments object, if its first `count` elements are just what that holds.
    #[inline]
    pub fn first_elements(&self, vm: &Vm, count: usize) -> Option<Gc<Store>> {
        let ElementsKind::Dense { holey, .. } = self.elements_kind(vm) else { return None };
        let store = self.elements(vm);
        let is_whole = count <= self.dense_length(vm) && (!holey || store.iter(0..count).all(|each| each.is_some()));
        (is_whole && matches!(self.cell_type(), CellType::Array | CellType::Arguments)).then_some(store)
    }

    fn read_arguments(&self, vm: &mut Vm, count: usize) -> Completion<List> {
        let mut list = List::with_capacity(vm, count);
        for index in 0..count {
            let value = self.direct_element(vm, index).map_or_else(|| self.get(vm, index as u32), Ok)?;
            list.push(vm, value);
        }
        Ok(list)
    }
}

impl Vm {
    #[inline]
    fn enter_generated_code(&mut self, callee: Gc<Object>, this: Value, arguments: &[Value], flags: u64) -> Completion {
        type Enter = unsafe extern "C" fn(&mut Vm, Gc<Object>, Value, *const Value, u64) -> Option<Value>;
        let word = argument_word::new(arguments.len() as u32) | flags;
        // SAFETY: the stub has this signature, the callee is callable, and the arguments are copied before anything runs.
        let result = unsafe {
            let enter: Enter = std::mem::transmute(self.context.stubs[Stub::Enter as usize]);
            enter(self, callee, this, arguments.as_ptr(), word)
        };
        result.ok_or_else(|| self.panic.take().map_or(Throw(()), |payload| resume_unwind(payload)))
    }

    #[inline]
    pub(crate) fn call_with_new_target(
        &mut self,
        callee: Gc<Object>,
        this: Value,
        arguments: &[Value],
        new_target: Gc<Object>,
    ) -> Completion {
        self.context.new_target = new_target.as_value().bits();
        self.enter_generated_code(callee, this, arguments, argument_word::CONSTRUCT)
    }

    /// Runs Rust code for generated code. A panic leaves that code as an exception that nothing catches.
    #[inline(always)]
    pub(crate) fn guarded(&mut self, body: impl FnOnce(&mut Vm) -> Completion) -> Option<Value> {
        catch_unwind(AssertUnwindSafe(|| body(self).ok())).unwrap_or_else(|payload| {
            self.panic = Some(payload);
            None
        })
    }

    /// Runs the native function whose frame is on top.
    #[inline]
    pub(crate) fn call_native(&mut self) -> Completion {
        let frame = self.top_frame();
        let args = Args { frame, new_target: frame.is_construct().then(|| self.new_target()) };
        match frame.callee().downcast::<crate::Proxy>() {
            Some(proxy) => proxy.invoke(self, args),
            None => (args.callee().native.function)(self, args),
        }
    }

    /// The target of the `new` that has just entered its callee.
    pub(crate) fn new_target(&self) -> Gc<Object> {
        // SAFETY: the word is a root, and only values are put there.
        unsafe { Value::from_bits(self.context.new_target) }.and_then(Value::as_object).expect("a `new` is under way")
    }

    pub(crate) fn require_constructor(&mut self, callee: Value) -> Completion<Gc<Object>> {
        callee.as_object().filter(|callee| callee.is_constructor()).ok_or_else(|| {
            let shown = self.describe_callee(callee);
            self.type_error(format!("{shown} is not a constructor"))
        })
    }

    /// The receiver for a `new`, or `undefined` if the constructor makes its own.
    pub(crate) fn create_receiver(&mut self, callee: Value, new_target: Gc<Object>) -> Completion {
        if !self.require_constructor(callee)?.flags().has(BASE_CONSTRUCTOR) {
            return Ok(Value::UNDEFINED);
        }
        if let Some(function) = new_target.downcast::<Function>() {
            return function.new_instance(self).map(Value::from);
        }
        let prototype = new_target.prototype_for_instances(self, Builtin::ObjectPrototype)?;
        Ok(Object::with_prototype(self, Some(prototype)).into())
    }

    /// A store that starts with the arguments of `apply`, and their count. It must be read before anything runs.
    #[inline]
    pub(crate) fn list_arguments(&mut self, array_like: Value) -> Completion<(Gc<Store>, usize)> {
        if array_like.is_nullish() {
            return Ok((self.empty_store(), 0));
        }
        let object = array_like.as_object();
        let object = object.ok_or_else(|| self.type_error("CreateListFromArrayLike called on non-object"))?;
        let length = self.argument_count_of(object)?;
        match object.first_elements(self, length) {
            Some(store) => Ok((store, length)),
            None => Ok((object.read_arguments(self, length)?.into_store(self), length)),
        }
    }

    #[inline]
    fn argument_count_of(&mut self, array_like: Gc<Object>) -> Completion<usize> {
        let length = array_like.length_of_array_like(self)?;
        if length > MAX_ARGUMENTS { Err(self.stack_overflow()) } else { Ok(length as usize) }
    }
}
