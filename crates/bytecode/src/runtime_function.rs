//! The operations that are too rare to have an instruction, reached through `CallRuntime`.
//!
//! Arguments are values. One described as a constant is an entry of the pool, loaded with `LoadConstant`, which gives
//! an opaque value for the kinds that are not JavaScript values.

macro_rules! runtime_functions {
    ($($(#[$doc:meta])* $name:ident($($argument:ident),*);)*) => {
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        pub enum RuntimeFunction { $($(#[$doc])* $name),* }

        impl RuntimeFunction {
            pub const ALL: &[RuntimeFunction] = &[$(RuntimeFunction::$name),*];

            pub const fn arguments(self) -> &'static [&'static str] {
                match self { $(RuntimeFunction::$name => &[$(stringify!($argument)),*]),* }
            }
        }
    };
}

runtime_functions! {
    /// Checks and creates the global bindings in a `Declarations` constant. Those of `eval` code are `deletable`.
    DeclareGlobals(declarations, deletable);
    /// Gives a declared global function, `let` or `const` its first value.
    InitializeGlobal(name, value);
    DeleteGlobal(name);

    /// Declares a variable of sloppy `eval` code in the nearest `EvalTarget` scope, unless it has that slot already.
    DeclareEvalVariable(scope, name);
    /// Looks for `name` in the `with` objects and `eval` variables of `depth` scopes, starting at `scope`. Gives the
    /// object that has it, or `undefined`, in which case the name means what it statically resolved to.
    FindDynamicBinding(scope, depth, name);
    /// The receiver for calling a function found in `holder`: itself for a `with` object, else `undefined`.
    DynamicReceiver(holder);
    /// Gives the function to call in place of `callee`: if that is `eval` and `source` is a string, one that runs
    /// `source` in `scope` as the `EvalSite` constant describes; otherwise `callee` itself.
    ResolveDirectEval(callee, source, scope, site);

    ThrowTypeError(message);
    ThrowReferenceError(message);

    /// Defines half of a configurable accessor, keeping the other half.
    DefineGetter(object, key, getter, enumerable);
    DefineSetter(object, key, setter, enumerable);
    /// The `__proto__: value` of an object literal.
    SetLiteralPrototype(object, prototype);
    /// Names a function after a computed key. `prefix` is `"get "`, `"set "` or `""`.
    SetFunctionName(function, key, prefix);

    /// Assigns a variable that `DeclareEvalVariable` declared, ignoring any `with` object in between.
    SetEvalVariable(scope, name, value);
    /// Assigns the global variable of a function in a block, unless a global `let` or `const` has that name.
    SetGlobalBlockFunction(name, value);

    /// Gives the frozen array for a `Template` constant, the same one each time.
    GetTemplateObject(template);
    /// `import(specifier, options)`. Gives a promise.
    ImportDynamically(specifier, options);
    ImportMeta();

    ThrowNotIterable(value);
    /// Gives the iterator that an iteration by index stands for.
    ArrayIteratorFrom(array, index);
    /// Gives the async iterator of `value`, which wraps its sync one if it has no other. Does not read `next`.
    GetAsyncIterator(value);
    /// Throws the TypeError for an iterator's result that is not an object.
    ThrowBadIteratorResult(result);
    /// Adds to an array literal the elements of an array from an index on, as its iterator would give them.
    AppendRest(array, source, index);
    /// The `...source` of an object literal. A nullish source has nothing to copy.
    CopyDataProperties(object, source);
    /// Makes an object with the own enumerable properties of `source` whose keys are not in the array `excluded`.
    /// Here, and wherever else a row takes a key, the key may be any primitive.
    CreateRestObject(source, excluded);

    /// Makes and gives the prototype object of a class, and links it, the constructor and the heritage.
    DefineClass(constructor, has_heritage, heritage);
    /// Defines a writable, configurable property that is not enumerable, or throws.
    DefineMethod(object, key, method);
    /// Throws the TypeError for calling a class without `new`.
    ThrowClassCalled(constructor);
    /// Throws, in its caller's realm, for a derived constructor that returned a primitive or never called `super`.
    ThrowBadConstructorResult(result);
    /// Records the object where a method's `super` starts. Only a method that will ask for it is given one.
    SetHomeObject(method, object);
    /// Records the method that gives each instance of a class its fields, or `undefined`.
    SetFieldInitializer(constructor, initializer);
    /// Reads `base[key]` with `this` as the receiver. Throws if `base` is null, and only then converts the key.
    GetSuper(base, key, this);
    SetSuper(base, key, this, value);

    /// Makes the key behind a `#name`. The description includes the `#`. `GetElement` and `SetElement` take it, and
    /// throw unless the object has it as its own.
    CreatePrivateName(description);
    /// Makes the pair that `DefinePrivateMethod` takes for a private accessor. Either half may be `undefined`.
    CreateAccessor(getter, setter);

    /// Makes what holds the state of a call of `callee`: a generator, an async generator, or for an async function a
    /// hidden object with its promise. It needs room for the function's locals.
    CreateGenerator(callee);
    /// Arranges to resume `generator` when `value` settles. Gives an async function's promise, and else `undefined`.
    Await(generator, value);
    /// These two settle an async function's promise, and give it.
    ResolveAsyncFunction(generator, value);
    RejectAsyncFunction(generator, reason);

    /// Makes what holds the resources of a scope's `using` declarations.
    CreateResourceStack();
    AddResource(stack, value, is_async);
    /// Notes an exception, which suppresses any before it.
    RecordDisposalError(stack, error);
    /// Disposes of resources until one has a value to await, and gives that. With none left it throws what was
    /// recorded, or else gives `stack`.
    DisposeResources(stack);

    /// `%name(...)`, with `count` arguments. No native takes more than these two.
    CallNative(name, count, first, second);
}

impl RuntimeFunction {
    pub fn always_throws(self) -> bool {
        use RuntimeFunction::*;
        matches!(
            self,
            ThrowTypeError
                | ThrowReferenceError
                | ThrowNotIterable
                | ThrowBadIteratorResult
                | ThrowClassCalled
                | ThrowBadConstructorResult
        )
    }
}
