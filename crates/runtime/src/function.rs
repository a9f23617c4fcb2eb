//! Function objects: closures, native functions and bound functions.

use std::any::Any;
use std::cell::Cell;
use std::sync::Arc;

use camshaft_abi::cell::{CellType, Header, Intrinsic, ShapeId};
use camshaft_abi::layout::function::{BASE_CONSTRUCTOR, CONSTRUCTOR};
use camshaft_abi::layout::{bound_function, function as layout};
use camshaft_bytecode::{FunctionKind, FunctionLiteral};
use camshaft_heap::{Gc, Trace, Tracer};

use crate::cell::assert_layout;
use crate::code::FunctionCode;
use crate::object::Addition;
use crate::realm::{Realm, ShapeKind};
use crate::shape::{Shape, Traits};
use crate::watchpoints::Fact;
use crate::{
    Args, Attributes, Builtin, Bytes, Chars, Completion, HeapCell, JsString, List, Object, Property, Scope, Store,
    StringBuilder, Value, Vm, cell,
};

/// The function's `length`, `name` and `prototype` do not exist yet. Most closures never need them.
const LAZY_PROPERTIES: u8 = 4;

/// A closure. A constructor has [`Instances`] after it.
#[repr(C)]
pub struct Function {
    object: Object,
    pub(crate) code: Gc<FunctionCode>,
    pub(crate) scope: Gc<Scope>,
}

assert_layout!(Function { code == layout::CODE, scope == layout::SCOPE });

/// What `new` makes for a constructor. Zero until it has been needed.
#[repr(C)]
struct Instances {
    /// Set once the size is settled, which lets generated code allocate.
    header: Cell<u64>,
    size: Cell<u16>,
    /// How many have been made while the size was being learned.
    count: Cell<u16>,
    shape: Cell<ShapeId>,
}

assert_layout!(Instances { header == layout::INSTANCE_HEADER - layout::SIZE as i32, size == layout::INSTANCE_SIZE - layout::SIZE as i32 });

// SAFETY: it starts with an object, and is made only here and by generated code.
unsafe impl HeapCell for Function {
    const TYPE: CellType = CellType::Function;
}

impl Trace for Function {
    fn trace(&self, tracer: &mut Tracer) {
        self.object.trace(tracer);
        tracer.mark(self.code);
        tracer.mark(self.scope);
        self.instances().inspect(|instances| tracer.mark_by_id(instances.shape.get().0));
    }
}

impl std::ops::Deref for Function {
    type Target = Object;

    fn deref(&self) -> &Object {
        &self.object
    }
}

impl Function {
    /// The instances that are given every inline slot, to learn how many they use.
    const LEARNING_INSTANCES: u16 = 6;

    pub(crate) fn new(vm: &mut Vm, code: Gc<FunctionCode>, scope: Gc<Scope>) -> Gc<Function> {
        let literal = &code.literal;
        let (kind, flags) = match literal.kind {
            FunctionKind::DerivedConstructor => (ShapeKind::Constructor, CONSTRUCTOR),
            _ if literal.is_constructor() => (ShapeKind::Constructor, CONSTRUCTOR | BASE_CONSTRUCTOR),
            _ if literal.is_async && literal.is_generator => (ShapeKind::AsyncGeneratorFunction, 0),
            _ if literal.is_async => (ShapeKind::AsyncFunction, 0),
            _ if literal.is_generator => (ShapeKind::GeneratorFunction, 0),
            _ => (ShapeKind::Function, 0),
        };
        let shape = vm.realm_shape(kind);
        let tail = if literal.is_constructor() { size_of::<Instances>() } else { 0 };
        let function = vm.allocate_with_tail(Function { object: Object::base(shape), code, scope }, tail);
        function.flags().set(flags | LAZY_PROPERTIES);
        code.note_closure(vm, shape.header_bits(flags | LAZY_PROPERTIES));
        function
    }

    pub fn literal(&self) -> &FunctionLiteral {
        &self.code.literal
    }

    /// The function's source, unless it is a built-in.
    pub fn source_text(&self, vm: &mut Vm) -> Completion<Option<Gc<JsString>>> {
        let (source, span) = (&self.code.source, &self.literal().span);
        let mut text = StringBuilder::new();
        text.push_wtf8(&source.text[span.start as usize..span.end as usize]);
        if source.is_builtin { Ok(None) } else { text.finish(vm).map(Some) }
    }

    /// The first value of the `prototype` property, unless there is none or a class defines it.
    fn initial_prototype(&self, vm: &mut Vm) -> Option<Gc<Object>> {
        let literal = self.literal();
        if literal.is_generator {
            let inherited = vm.builtin(if literal.is_async {
                Builtin::AsyncGeneratorPrototype
            } else {
                Builtin::GeneratorPrototype
            });
            return Some(Object::with_prototype(vm, Some(inherited)));
        }
        (literal.is_constructor() && !literal.is_class_constructor()).then(|| {
            let prototype = Object::new(vm);
            prototype.add_named(
                vm,
                vm.names.constructor,
                Property::data(self.gc(), Attributes::HIDDEN),
                Addition::Literal,
            );
            prototype
        })
    }

    fn instances(&self) -> Option<&Instances> {
        // SAFETY: a constructor is allocated with this tail, for which zeroes are valid.
        self.is_constructor().then(|| unsafe { &*self.gc().as_ptr().add(1).cast() })
    }

    /// The shape of this constructor's instances, once their size is settled.
    pub(crate) fn settled_instance_shape(&self, vm: &Vm) -> Option<Gc<Shape>> {
        vm.shapes.get(self.instances().filter(|instances| instances.header.get() != 0)?.shape.get())
    }

    pub(crate) fn forget_instances(&self, vm: &mut Vm) {
        if let Some(instances) = self.instances() {
            instances.header.set(0);
            instances.count.set(0);
            instances.shape.set(ShapeId::NONE);
        }
        vm.fire(self.gc(), Fact::Instances);
    }

    /// The receiver for a `new` whose target is this constructor.
    pub(crate) fn new_instance(&self, vm: &mut Vm) -> Completion<Gc<Object>> {
        let instances = self.instances().expect("a new target is a constructor");
        let shape = match vm.shapes.get(instances.shape.get()) {
            Some(shape) => shape,
            None => {
                let prototype = self.prototype_for_instances(vm, Builtin::ObjectPrototype)?;
                prototype.make_watched(vm);
                let shape =
                    Shape::new_root(vm, Traits::initial(CellType::Object, Some(prototype)), Shape::MAX_INLINE_SLOTS);
                instances.shape.set(shape.id());
                shape
            }
        };
        if instances.header.get() == 0 && instances.count.replace(instances.count.get() + 1) == Self::LEARNING_INSTANCES
        {
            // A constructor that recurses may not have finished any instance yet.
            shape.drop_slack(self.code.stores_to_this());
            instances.size.set(shape.instance_size() as u16);
            instances.header.set(shape.header_bits(0));
        }
        Ok(Object::with_shape(vm, shape))
    }
}

pub type NativeFn = fn(&mut Vm, Args) -> Completion;

/// Does what an iterator's `next` does without making a result object, or gives `None` for a receiver of another kind.
pub type NativeStep = fn(&mut Vm, Gc<Object>) -> Option<Completion<Option<Value>>>;

/// Takes all the values that an iterator has left, or gives `None` for a receiver of another kind.
pub type NativeDrain = fn(&mut Vm, Gc<Object>) -> Option<Completion<List>>;

/// The unchanging part of a native function.
#[derive(Clone, Copy)]
pub struct Native {
    pub name: &'static str,
    pub length: u8,
    pub function: NativeFn,
    pub(crate) step: Option<NativeStep>,
    pub(crate) drain: Option<NativeDrain>,
    intrinsic: Intrinsic,
    is_constructor: bool,
}

impl Native {
    pub const fn new(name: &'static str, length: u8, function: NativeFn) -> Native {
        Native { name, length, function, step: None, drain: None, intrinsic: Intrinsic::None, is_constructor: false }
    }

    /// Under `new` it has an [`Args::new_target`], and must make and return its own object.
    pub const fn constructor(name: &'static str, length: u8, function: NativeFn) -> Native {
        Native { is_constructor: true, ..Native::new(name, length, function) }
    }

    pub const fn stepping(self, step: NativeStep) -> Native {
        Native { step: Some(step), ..self }
    }

    /// [`Native::stepping`], for a step that declines whenever it could run JavaScript, throw or fire a watchpoint.
    pub const fn stepping_quietly(self, step: NativeStep) -> Native {
        self.stepping(step).intrinsic(Intrinsic::IteratorNext)
    }

    pub const fn draining(self, drain: NativeDrain) -> Native {
        Native { drain: Some(drain), ..self }
    }

    pub const fn intrinsic(self, intrinsic: Intrinsic) -> Native {
        Native { intrinsic, ..self }
    }
}

cell! {
    pub struct NativeFunction: NativeFunction extends Object {
        code: Gc<Bytes>,
        pub native: &'static Native,
        /// What the function has captured.
        pub data: Option<Value>,
        pub(crate) realm: Gc<Realm>,
    }
}

assert_layout!(NativeFunction { code == layout::CODE });

impl NativeFunction {
    pub fn new(vm: &mut Vm, native: &'static Native, data: Option<Value>) -> Gc<NativeFunction> {
        let prototype = vm.builtin(Builtin::FunctionPrototype);
        NativeFunction::with_prototype(vm, native, prototype, data)
    }

    pub(crate) fn with_prototype(
        vm: &mut Vm,
        native: &'static Native,
        prototype: Gc<Object>,
        data: Option<Value>,
    ) -> Gc<NativeFunction> {
        let (object, code) =
            (Object::base_of::<NativeFunction>(vm, prototype), vm.roots().native_code(native.intrinsic));
        let function = vm.allocate(NativeFunction { object, code, native, data, realm: vm.realm() });
        function.flags().set(LAZY_PROPERTIES | if native.is_constructor { CONSTRUCTOR } else { 0 });
        function.flags().extra.set(native.intrinsic as u8);
        function
    }

    pub(crate) fn intrinsic(&self) -> Intrinsic {
        self.native.intrinsic
    }
}

cell! {
    /// Something of the embedder's, for a native function to capture.
    pub struct HostData: HostData {
        header: Header,
        pub value: Arc<dyn Any + Send + Sync>,
    }
}

impl HostData {
    pub fn new(vm: &mut Vm, value: Arc<dyn Any + Send + Sync>) -> Gc<HostData> {
        vm.allocate(HostData { header: Header::new(CellType::HostData, 0, 0), value })
    }
}

cell! {
    pub struct BoundFunction: BoundFunction extends Object {
        code: Gc<Bytes>,
        pub target: Gc<Object>,
        pub(crate) this: Value,
        pub(crate) arguments: Option<Gc<Store>>,
    }
}

assert_layout!(BoundFunction {
    code == layout::CODE,
    target == bound_function::TARGET,
    this == bound_function::THIS,
    arguments == bound_function::ARGUMENTS,
});

impl BoundFunction {
    /// The caller adds `length` and `name`, unless [`BoundFunction::defer_properties`] can.
    pub fn new(vm: &mut Vm, target: Gc<Object>, this: Value, arguments: &[Value]) -> Completion<Gc<BoundFunction>> {
        let prototype = target.get_prototype_of(vm)?;
        let object = Object::base(Shape::root(vm, prototype, CellType::BoundFunction, 0));
        let arguments = (!arguments.is_empty()).then(|| Store::from_values(vm, arguments));
        let function = vm.allocate(BoundFunction { object, code: vm.roots().bound_code, target, this, arguments });
        function.flags().set(if target.is_constructor() { CONSTRUCTOR } else { 0 });
        Ok(function)
    }

    /// Leaves `length` and `name` until they are needed, if they follow from the target's source.
    pub fn defer_properties(&self) -> bool {
        let is_untouched = |target: Gc<Function>| {
            target.has_lazy_properties() && Chars::from(&target.literal().name).len() < JsString::MAX_LENGTH / 2
        };
        let can_wait = self.target.downcast().is_some_and(is_untouched);
        self.flags().set(if can_wait { LAZY_PROPERTIES } else { 0 });
        can_wait
    }

    fn deferred_properties(&self, vm: &mut Vm) -> (u32, Gc<JsString>) {
        let target = self.target.downcast::<Function>().expect("only a closure's are deferred");
        let name = vm.intern((&target.literal().name).into());
        let name = vm.literal("bound ").concat(vm, name).unwrap_or_else(|_| unreachable!("the name is short"));
        (target.literal().length.saturating_sub(self.arguments.map_or(0, |store| store.capacity() as u32)), name)
    }
}

impl Object {
    #[inline(always)]
    pub(crate) fn has_lazy_properties(&self) -> bool {
        self.is_callable() && self.flags().has(LAZY_PROPERTIES)
    }

    #[inline(always)]
    pub(crate) fn make_lazy_properties(&self, vm: &mut Vm) {
        if self.has_lazy_properties() {
            self.make_function_properties(vm);
        }
    }

    fn make_function_properties(&self, vm: &mut Vm) {
        self.flags().clear(LAZY_PROPERTIES);
        let function = self.downcast::<Function>();
        let (length, name) = match (function, self.downcast::<NativeFunction>()) {
            (Some(function), _) => (function.literal().length, vm.intern((&function.literal().name).into())),
            (_, Some(function)) => (function.native.length.into(), vm.intern_str(function.native.name)),
            _ => self.downcast::<BoundFunction>().expect("a proxy has no lazy properties").deferred_properties(vm),
        };
        self.add_named(vm, vm.names.length, Property::data(length, Attributes::CONFIGURABLE), Addition::Literal);
        self.add_named(vm, vm.names.name, Property::data(name, Attributes::CONFIGURABLE), Addition::Literal);
        if let Some(prototype) =
            function.and_then(|function| vm.in_realm(function.code.realm, |vm| function.initial_prototype(vm)))
        {
            self.add_named(vm, vm.names.prototype, Property::data(prototype, Attributes::WRITABLE), Addition::Literal);
        }
    }

    /// <https://tc39.es/ecma262/#sec-getprototypefromconstructor>
    pub fn prototype_for_instances(&self, vm: &mut Vm, default: Builtin) -> Completion<Gc<Object>> {
        self.get(vm, vm.names.prototype)?.as_object().map_or_else(|| vm.builtin_for(self.gc(), default), Ok)
    }
}
