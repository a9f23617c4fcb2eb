//! The property names and well-known symbols that every runtime has ready.

use crate::{JsString, PropertyKey, Symbol, Vm, traced};

macro_rules! names {
    (strings { $($name:ident = $text:literal,)* } symbols { $($symbol:ident = $description:literal,)* } private { $($private:ident,)* }) => {
        traced! {
            #[derive(Clone, Copy)]
            pub struct Names {
                $(pub $name: PropertyKey,)*
                $(pub $symbol: PropertyKey,)*
                $(pub(crate) $private: PropertyKey,)*
            }
        }

        impl Names {
            /// What a runtime has until it can allocate.
            pub(crate) const UNSET: Names = Names {
                $($name: PropertyKey::index(0),)*
                $($symbol: PropertyKey::index(0),)*
                $($private: PropertyKey::index(0),)*
            };

            pub(crate) fn new(vm: &mut Vm) -> Names {
                Names {
                    $($name: vm.key($text),)*
                    $($symbol: well_known(vm, $description),)*
                    $($private: PropertyKey::new_private(vm, None),)*
                }
            }
        }
    };
}

fn well_known(vm: &mut Vm, description: &str) -> PropertyKey {
    let description = JsString::from_str(vm, description);
    Symbol::new(vm, Some(description)).into()
}

names! {
    strings {
        empty = "",
        apply = "apply",
        add = "add",
        bigint = "bigint",
        construct = "construct",
        define_property = "defineProperty",
        delete_property = "deleteProperty",
        get_own_property_descriptor = "getOwnPropertyDescriptor",
        get_prototype_of = "getPrototypeOf",
        has = "has",
        is_extensible = "isExtensible",
        own_keys = "ownKeys",
        prevent_extensions = "preventExtensions",
        set_prototype_of = "setPrototypeOf",
        boolean = "boolean",
        callee = "callee",
        cause = "cause",
        configurable = "configurable",
        constructor = "constructor",
        default = "default",
        done = "done",
        enumerable = "enumerable",
        exec = "exec",
        false_ = "false",
        flags = "flags",
        fulfilled = "fulfilled",
        function = "function",
        get = "get",
        groups = "groups",
        index = "index",
        indices = "indices",
        input = "input",
        join = "join",
        last_index = "lastIndex",
        length = "length",
        message = "message",
        name = "name",
        next = "next",
        null = "null",
        number = "number",
        object = "object",
        prepare_stack_trace = "prepareStackTrace",
        promise = "promise",
        prototype = "prototype",
        reason = "reason",
        reject = "reject",
        rejected = "rejected",
        resolve = "resolve",
        return_ = "return",
        set = "set",
        source = "source",
        stack = "stack",
        stack_trace_limit = "stackTraceLimit",
        status = "status",
        string = "string",
        symbol = "symbol",
        then = "then",
        throw = "throw",
        to_json = "toJSON",
        to_string = "toString",
        true_ = "true",
        undefined = "undefined",
        value = "value",
        value_of = "valueOf",
        writable = "writable",
    }
    symbols {
        symbol_async_dispose = "Symbol.asyncDispose",
        symbol_async_iterator = "Symbol.asyncIterator",
        symbol_dispose = "Symbol.dispose",
        symbol_has_instance = "Symbol.hasInstance",
        symbol_is_concat_spreadable = "Symbol.isConcatSpreadable",
        symbol_iterator = "Symbol.iterator",
        symbol_match = "Symbol.match",
        symbol_match_all = "Symbol.matchAll",
        symbol_replace = "Symbol.replace",
        symbol_search = "Symbol.search",
        symbol_species = "Symbol.species",
        symbol_split = "Symbol.split",
        symbol_to_primitive = "Symbol.toPrimitive",
        symbol_to_string_tag = "Symbol.toStringTag",
        symbol_unscopables = "Symbol.unscopables",
    }
    private {
        home_object,
        field_initializer,
    }
}
