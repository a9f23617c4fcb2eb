//! The cells that a runtime always has, and its realms: the built-in objects and their instances' first shapes.

use camshaft_abi::calls::Stub;
use camshaft_abi::cell::{CellType, ElementsKind, Header, Intrinsic};
use camshaft_abi::layout::code;
use camshaft_heap::{Field, Gc};

use crate::feedback::FeedbackVector;
use crate::shape::{Shape, Traits};
use crate::stack::Frame;
use crate::{
    Accessor, Array, Attributes, BoundFunction, Builtin, Bytes, Completion, ErrorObject, Function, NativeFunction,
    Object, Proxy, RegExp, Scope, Store, Vm, cell, set, traced,
};

traced! {
    pub(crate) struct Roots {
        pub empty_store: Gc<Store>,
        pub empty_scope: Gc<Scope>,
        /// Stands in for the shape of a null prototype, and so holds the first shapes of the objects that have one.
        pub null_prototype: Gc<Shape>,
        pub scratch_feedback: Gc<FeedbackVector>,
        native_code: Gc<Bytes>,
        call_code: Gc<Bytes>,
        apply_code: Gc<Bytes>,
        next_code: Gc<Bytes>,
        pub bound_code: Gc<Bytes>,
    }
}

/// As much of a function's code as a caller reads: an entry, and no parameters.
fn stub_code(vm: &mut Vm, entry: Stub) -> Gc<Bytes> {
    let bytes = Bytes::new(vm, code::LEAST_ARGUMENT_WORD as u32);
    let entry = vm.context.stubs[entry as usize].to_ne_bytes();
    bytes.cells()[code::ENTRY as usize - size_of::<Header>()..]
        .iter()
        .zip(entry)
        .for_each(|(cell, byte)| cell.set(byte));
    bytes
}

impl Roots {
    pub(crate) fn create(vm: &mut Vm) {
        let empty_store = Store::new(vm, 0);
        vm.roots = Some(Roots {
            empty_store,
            empty_scope: Scope::empty(vm),
            null_prototype: Shape::new_root(vm, Traits::initial(CellType::Object, None), 0),
            scratch_feedback: FeedbackVector::scratch(vm),
            native_code: stub_code(vm, Stub::NativeEntry),
            call_code: stub_code(vm, Stub::FunctionCallEntry),
            apply_code: stub_code(vm, Stub::FunctionApplyEntry),
            next_code: stub_code(vm, Stub::GeneratorNextEntry),
            bound_code: stub_code(vm, Stub::BoundFunctionEntry),
        });
    }

    pub(crate) fn native_code(&self, intrinsic: Intrinsic) -> Gc<Bytes> {
        match intrinsic {
            Intrinsic::FunctionCall => self.call_code,
            Intrinsic::FunctionApply => self.apply_code,
            Intrinsic::GeneratorNext => self.next_code,
            _ => self.native_code,
        }
    }
}

/// The shapes that the runtime makes many objects of.
#[derive(Clone, Copy)]
pub(crate) enum ShapeKind {
    Function,
    Constructor,
    GeneratorFunction,
    AsyncFunction,
    AsyncGeneratorFunction,
    EmptyObject,
    DataDescriptor,
    IteratorResult,
    Promise,
    SloppyArguments,
    StrictArguments,
    MappedArguments,
    Match,
    RegExp,
}

const SHAPE_KINDS: usize = ShapeKind::RegExp as usize + 1;

fn function_shape(vm: &mut Vm, prototype: Builtin) -> Gc<Shape> {
    let prototype = vm.builtin(prototype);
    Shape::new_root(vm, Traits::initial(CellType::Function, Some(prototype)), 0)
}

cell! {
    pub(crate) struct Realm: Realm {
        header: Header,
        builtins: [Field<Option<Gc<Object>>>; Builtin::ALL.len()],
        shapes: [Field<Option<Gc<Shape>>>; SHAPE_KINDS],
        /// By contents, and then packed or holey.
        array_shapes: [[Field<Option<Gc<Shape>>>; 2]; 3],
        /// A watched object with the scripts' `let`, `const` and `class` bindings.
        lexicals: Field<Option<Gc<Object>>>,
        stack_accessor: Field<Option<Gc<Accessor>>>,
    }
}

impl Realm {
    pub(crate) fn new(vm: &mut Vm) -> Gc<Realm> {
        vm.allocate(Realm {
            header: Header::new(CellType::Realm, 0, 0),
            builtins: [const { Field::new(None) }; _],
            shapes: [const { Field::new(None) }; _],
            array_shapes: [const { [const { Field::new(None) }; _] }; _],
            lexicals: Field::new(None),
            stack_accessor: Field::new(None),
        })
    }
}

traced! {
    /// Calls do not keep track of the running realm. Once there is more than one, it is read off the stack.
    #[derive(Default)]
    pub(crate) struct Realms {
        pub first: Option<Gc<Realm>>,
        are_several: bool,
        /// Overrides the stack's answer for as long as `entered_at` is the top frame.
        entered: Option<Gc<Realm>>,
        entered_at: usize,
    }
}

impl Vm {
    /// The realm of the running function.
    #[inline(always)]
    pub(crate) fn realm(&self) -> Gc<Realm> {
        let running = if self.realms.are_several { self.running_realm() } else { None };
        running.or(self.realms.first).expect("the realm is made first")
    }

    #[cold]
    fn running_realm(&self) -> Option<Gc<Realm>> {
        let entered = self.realms.entered.filter(|_| self.realms.entered_at == self.context.top_frame);
        entered.or_else(|| self.frames().find_map(Frame::realm))
    }

    /// Runs Rust code as if a function of `realm` were running.
    pub(crate) fn in_realm<R>(&mut self, realm: Gc<Realm>, body: impl FnOnce(&mut Vm) -> R) -> R {
        let outer = (self.realms.entered.replace(realm), self.realms.entered_at);
        self.realms.entered_at = self.context.top_frame;
        let result = body(self);
        (self.realms.entered, self.realms.entered_at) = outer;
        result
    }

    /// Makes a realm, and runs `body` in it.
    pub fn in_new_realm(&mut self, body: impl FnOnce(&mut Vm) -> Completion) -> Completion {
        if !self.realms.are_several {
            self.make_all_builtins()?;
            self.realms.are_several = true;
        }
        let realm = Realm::new(self);
        self.in_realm(realm, |vm| vm.make_all_builtins().and_then(|()| body(vm)))
    }

    /// A lazy value is made in whichever realm first reads it, so with several realms none may be left.
    fn make_all_builtins(&mut self) -> Completion<()> {
        for &builtin in Builtin::ALL {
            let object = self.builtin(builtin);
            object.own_keys(self)?.iter().for_each(|key| _ = object.stored_property(self, key));
        }
        Ok(())
    }

    /// A built-in object of a function's realm.
    ///
    /// <https://tc39.es/ecma262/#sec-getfunctionrealm>
    pub fn builtin_for(&mut self, mut function: Gc<Object>, builtin: Builtin) -> Completion<Gc<Object>> {
        loop {
            function = match (function.downcast::<BoundFunction>(), function.downcast::<Proxy>()) {
                (Some(bound), _) => bound.target,
                (_, Some(proxy)) => proxy.target(self, "construct")?,
                _ => break,
            };
        }
        let native = function.downcast::<NativeFunction>().map(|native| native.realm);
        let realm = native.or(function.downcast::<Function>().map(|closure| closure.code.realm));
        Ok(self.in_realm(realm.unwrap_or(self.realm()), |vm| vm.builtin(builtin)))
    }

    #[inline(always)]
    fn on_first_touch<T>(
        &mut self,
        select: impl Fn(&Realm) -> &Field<Option<Gc<T>>>,
        make: impl FnOnce(&mut Vm) -> Gc<T>,
    ) -> Gc<T> {
        #[cold]
        fn fill<T>(vm: &mut Vm, field: &Field<Option<Gc<T>>>, make: impl FnOnce(&mut Vm) -> Gc<T>) -> Gc<T> {
            let (realm, made) = (vm.realm(), make(vm));
            field.set(&mut vm.heap, realm, Some(made));
            made
        }
        let realm = self.realm();
        select(&realm).get().unwrap_or_else(|| fill(self, select(&realm), make))
    }

    #[inline]
    pub fn builtin(&mut self, builtin: Builtin) -> Gc<Object> {
        self.on_first_touch(
            |realm| &realm.builtins[builtin as usize],
            |vm| (vm.library.object)(builtin).instantiate(vm),
        )
    }

    pub(crate) fn global_lexicals(&mut self) -> Gc<Object> {
        let realm = self.realm();
        realm.lexicals.get().unwrap_or_else(|| {
            let lexicals = Object::with_prototype(self, None);
            lexicals.make_watched(self);
            set!(self, realm.lexicals, Some(lexicals));
            lexicals
        })
    }

    /// The getter and setter that every error has as its `stack`.
    pub(crate) fn stack_accessor(&mut self) -> Gc<Accessor> {
        self.on_first_touch(|realm| &realm.stack_accessor, ErrorObject::new_stack_accessor)
    }

    /// The shape of an ordinary array of a dense kind.
    #[inline]
    pub fn array_shape(&mut self, kind: ElementsKind) -> Gc<Shape> {
        let ElementsKind::Dense { contents, holey } = kind else { unreachable!("{kind:?} is not dense") };
        self.on_first_touch(
            |realm| &realm.array_shapes[contents as usize][usize::from(holey)],
            |vm| {
                let prototype = vm.builtin(Builtin::ArrayPrototype);
                Shape::root(vm, Some(prototype), CellType::Array, 0).with_elements(vm, kind)
            },
        )
    }

    #[inline]
    pub(crate) fn realm_shape(&mut self, kind: ShapeKind) -> Gc<Shape> {
        self.on_first_touch(
            |realm| &realm.shapes[kind as usize],
            |vm| match kind {
                // Constructors get a tree of their own, since the two differ in the properties that they get lazily.
                ShapeKind::Function | ShapeKind::Constructor => function_shape(vm, Builtin::FunctionPrototype),
                ShapeKind::GeneratorFunction => function_shape(vm, Builtin::GeneratorFunctionPrototype),
                ShapeKind::AsyncFunction => function_shape(vm, Builtin::AsyncFunctionPrototype),
                ShapeKind::AsyncGeneratorFunction => function_shape(vm, Builtin::AsyncGeneratorFunctionPrototype),
                ShapeKind::EmptyObject => {
                    let prototype = vm.builtin(Builtin::ObjectPrototype);
                    Shape::root(vm, Some(prototype), CellType::Object, Object::DEFAULT_INLINE_SLOTS)
                }
                ShapeKind::Match => Array::shape_with(vm, &[vm.names.index, vm.names.input, vm.names.groups]),
                ShapeKind::DataDescriptor => {
                    let keys = [vm.names.value, vm.names.writable, vm.names.enumerable, vm.names.configurable];
                    vm.realm_shape(ShapeKind::EmptyObject).with_keys(vm, keys)
                }
                ShapeKind::IteratorResult => {
                    let (prototype, keys) = (vm.builtin(Builtin::ObjectPrototype), [vm.names.value, vm.names.done]);
                    let shape = Shape::root(vm, Some(prototype), CellType::Object, 2).with_keys(vm, keys);
                    // Optimized code fills these without a check.
                    (0..2).for_each(|index| shape.descriptor(index).owner.admit(vm, crate::Value::UNDEFINED));
                    shape
                }
                ShapeKind::Promise => {
                    let prototype = vm.builtin(Builtin::PromisePrototype);
                    Shape::root(vm, Some(prototype), CellType::Promise, 0)
                }
                ShapeKind::SloppyArguments => Shape::for_arguments(vm, CellType::Arguments, Attributes::HIDDEN),
                ShapeKind::StrictArguments => Shape::for_arguments(vm, CellType::Arguments, Attributes::ACCESSOR),
                ShapeKind::MappedArguments => Shape::for_arguments(vm, CellType::MappedArguments, Attributes::HIDDEN),
                ShapeKind::RegExp => {
                    let prototype = vm.builtin(Builtin::RegExpPrototype);
                    RegExp::shape_for(vm, prototype)
                }
            },
        )
    }
}
