//! The operations that are too rare to have an instruction, reached through `CallRuntime`.
//!
//! Arguments are values. One described as a constant is an entry of the pool, loaded with `LoadConstant`, which gives
//! an opaque value for the kinds that are not JavaScript values.

macro_rules! runtime_functions {
    ($($(#[$doc:meta])* $name:ident($($argument:ident),*);)*) => {
        #[derive(Clone, Copy, PartialEq, Eq, Debug)]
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

    /// `%name(...)`, with its arguments in an array.
    CallNative(name, arguments);
}
