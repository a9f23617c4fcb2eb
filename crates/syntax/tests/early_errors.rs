//! What the grammar accepts and rejects. Each case is also run inside a lazy function, where the pre-parser reads it.

use camshaft_syntax::ast::Export;
use camshaft_syntax::{Arena, ErrorKind, Options, ParseError, parse_dynamic_function, parse_module, parse_script};

fn error(source: &str, options: Options) -> Option<ParseError> {
    parse_script(&Arena::new(), source.as_bytes(), options).err().map(|error| *error)
}

/// The message for `source`, on which the parser and the pre-parser must agree.
fn message(source: &str) -> Option<String> {
    let wrapped = format!("function wrapper() {{ {source}\n}}");
    let parsed = error(&wrapped, Options { lazy: false, ..Options::default() });
    assert_eq!(parsed, error(&wrapped, Options::default()), "{source}");
    parsed.map(|error| error.message.into_owned())
}

#[test]
fn valid_programs() {
    for source in [
        "if (a) /[}/]'/.test(b); a /g/ 2; a++ / 2; {} /=/.test(a); `${a.replace(/`|}/g, '_')}${a / 2}`",
        "(a, {b = 1, c: [d, ...e]}, ...f) => 0; async (a) => await a; async\n(a); async => 1",
        "[a, {b = 1, __proto__: c, __proto__: d}, (e), f.g, ...[h]] = i; for ({a = 1} of b); ({...[a].b} = c)",
        "var let, yield, await, async, of, get; let\na; for (let in a); for (async.b of c); a: b: for (;;) continue a",
        "class A extends B { static async *#a() {} get #b() {} set #b(c) {} static {} 'd' = #a in this; get\n*e() {} }",
        "{ function a() {} function a() {} } if (a) function b() {} c: function d() {} try {} catch (e) { var e }",
        "{ using a = b; } async function c() { await using d = e; for await (using f of g); } using\nh",
        "a?.b?.[c]?.(d); a ?.5 : 1; (a ?? b) || c; (-a) ** b; 1_0n; 0b1; 08.5; a() = 1",
        "\u{feff}a <!-- b\r\n--> c\r\n\\u{61}; é\u{2028}b",
    ] {
        assert_eq!(message(source), None, "{source}");
    }
}

#[test]
fn invalid_programs() {
    for (source, expected) in [
        ("let a; { var a }", "Identifier 'a' has already been declared"),
        ("{ { var a } let a }", "Identifier 'a' has already been declared"),
        ("function f(a = 1) { let a }", "Identifier 'a' has already been declared"),
        ("function f(a, a) { 'use strict' }", "Duplicate parameter name not allowed in this context"),
        ("function eval() { 'use strict' }", "Unexpected eval or arguments in strict mode"),
        ("'\\01'; 'use strict'", "Octal escape sequences are not allowed in strict mode."),
        ("({a = 1})", "Invalid shorthand property initializer"),
        ("([a]) = 1", "Invalid left-hand side in assignment"),
        ("[a()] = 1", "Invalid destructuring assignment target"),
        ("a?.b = 1", "Invalid left-hand side in assignment"),
        ("a ?? b || c", "Unexpected token '||'"),
        ("(a)\n=> 1", "Malformed arrow function parameter list"),
        ("function* g() { (a = yield) => 1 }", "Yield expression not allowed in formal parameter"),
        ("class A { b() { this.#c } }", "Private field '#c' must be declared in an enclosing class"),
        ("class A { constructor() { super() } }", "'super' keyword unexpected here"),
        ("a: { continue a }", "Illegal continue statement: 'a' does not denote an iteration statement"),
        ("const a", "Missing initializer in const declaration"),
        ("/a/gg", "Invalid regular expression flags"),
        ("f(a b)", "missing ) after argument list"),
        ("3in a", "Invalid or unexpected token"),
    ] {
        assert_eq!(message(source).as_deref(), Some(expected), "{source}");
    }
}

#[test]
fn nesting_is_limited_by_the_stack_but_chains_are_not() {
    let here = 0u8;
    let options = Options { stack_limit: (&raw const here).addr() - 256 * 1024, ..Options::default() };
    for opener in ["(", "[", "{", "x=>", "!", "new ", "a=", "a**", "`${", "function f(){", "let [", "(class extends "] {
        let source = if opener == "let [" { format!("let {}", "[".repeat(50_000)) } else { opener.repeat(50_000) };
        assert_eq!(error(&source, options).map(|error| error.kind), Some(ErrorKind::TooDeep), "{opener}");
    }
    for link in ["a+", "a&&", "a,", "a().", "if(a);else "] {
        assert_eq!(error(&format!("{}a", link.repeat(50_000)), options), None, "{link}");
    }
}

#[test]
fn nested_arrow_parameters_and_patterns_are_not_exponential() {
    assert_eq!(message(&format!("{}0{}", "(a=".repeat(60), ")=>0".repeat(60))), None);
    assert_eq!(message(&format!("{}0{}", "[a=".repeat(60), "]=0".repeat(60))), None);
}

#[test]
fn dynamic_function_parameters_cannot_reach_into_the_body() {
    let source = "function anonymous(/*\n) {\n*/) {\n}";
    assert!(parse_dynamic_function(&Arena::new(), source.as_bytes(), 22, Options::default()).is_err());
}

#[test]
fn module_interface() {
    let arena = Arena::new();
    let source = b"import a, {b as c} from 'x' with {type: 'json'}; export {c as 'd e'}; export * from 'y'; await a";
    let (_, interface, _) = parse_module(&arena, source, Options::default()).unwrap();
    assert_eq!((interface.requests.len(), interface.imports.len()), (2, 2));
    assert!(matches!(interface.exports[..], [Export::Star { request: 1 }, Export::Local { .. }]));
    assert!(interface.has_top_level_await);
    assert!(parse_module(&arena, b"export {missing}", Options::default()).is_err());
}
