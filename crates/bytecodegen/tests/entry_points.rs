//! The public functions: `eval` sites, dynamic functions and the errors that only generation finds.

use camshaft_bytecode::{Constant, FrontEndData, Liveness, Opcode};
use camshaft_bytecodegen::*;

/// The `eval` site in the first function of a script.
fn site(source: &str) -> FrontEndData {
    let script = compile_script(source.as_bytes(), Options::default()).unwrap();
    let function = script.bytecode.get().unwrap().constants.iter().find_map(|constant| match constant {
        Constant::Function(function) => {
            Some(compile_function(source.as_bytes(), function, Options::default()).unwrap())
        }
        _ => None,
    });
    let site = |constant: &Constant| if let Constant::EvalSite(site) = constant { Some(site.clone()) } else { None };
    function.unwrap().constants.iter().find_map(site).unwrap()
}

#[test]
fn direct_eval_sees_its_caller() {
    let site = site("function f(a) { { let b; eval('') } }");
    let compile = |source: &str| compile_eval(source.as_bytes(), Some(&site), Options::default());
    let code = compile("a + new.target").unwrap();
    assert_eq!(code.bytecode.get().unwrap().instructions().filter(|each| each.opcode == Opcode::GetOuter).count(), 2);
    assert!(compile("var a").is_ok());
    assert_eq!(compile("var b").unwrap_err().message, "Identifier 'b' has already been declared");
    assert!(compile_eval(b"new.target", None, Options::default()).is_err());
}

#[test]
fn dynamic_functions_check_parameters_and_body_apart() {
    let compile =
        |parameters, body| compile_dynamic_function(DynamicFunctionKind::Normal, parameters, body, Options::default());
    let (source, function) = compile(b"a,b", b"return a").unwrap();
    assert_eq!((source.as_slice(), function.length), (&b"function anonymous(a,b\n) {\nreturn a\n}"[..], 2));
    assert!(compile(b"/*", b"*/) {").is_err());
    assert!(compile(b"", b"}; {").is_err());
}

#[test]
fn long_chains_compile_or_fail_within_the_stack_limit() {
    let here = 0u8;
    let parser = ParserOptions { stack_limit: (&raw const here).addr() - 256 * 1024, ..Default::default() };
    let options = Options { parser, ..Default::default() };
    let compile = |link: &str| compile_script(format!("{}a", link.repeat(50_000)).as_bytes(), options).map(drop);
    for link in ["a+", "a&&", "a||", "a,", "if(a);else "] {
        assert_eq!(compile(link), Ok(()), "{link}");
    }
    assert_eq!(compile("a().").unwrap_err().kind, ErrorKind::TooDeep);
}

#[test]
fn no_register_is_read_before_it_is_written() {
    for body in [
        "switch (a) { case 0: let b = 1; case 1: return b }",
        "l: for (const [b, ...c] of a) try { for (var d in b) continue l } finally { await c }",
        "for await (const {b = yield, ...c} of a) return f(a?.b(), yield* c)",
    ] {
        let kind = DynamicFunctionKind::AsyncGenerator;
        let (_, function) = compile_dynamic_function(kind, b"a", body.as_bytes(), Options::default()).unwrap();
        let bytecode = function.bytecode.get().unwrap();
        let liveness = Liveness::new(bytecode);
        assert!(liveness.before(0).iter().all(|index| bytecode.register_at(index).local_index().is_none()), "{body}");
    }
}

#[test]
fn input_is_incomplete_only_if_more_could_mend_it() {
    let is_incomplete = |text: &&str| is_incomplete_input(text.as_bytes(), Options::default());
    let incomplete = [
        "f(1,",
        "[",
        "({a: 1",
        "function f() {",
        "`a",
        "`${a",
        "/* a",
        "1 /* a",
        "1 +",
        "a ?",
        "a.",
        "x =>",
        "await",
        "if (a)",
        "try {}",
        "class A {",
        "class A { m(",
        "'a\\",
        "let {a",
        "f(1",
        "f(1 /*",
        "(a, b = {c = 1}",
        "do ; while",
        "function f(...a",
        "throw",
        "switch (a) { case 1:",
        "new",
        "function",
    ];
    let complete = ["", "1", "await 1", "// {", "f(1))", "'a", "/a", "1 + ;", "let a; let a; {", "{ 1 2", "'{'"];
    assert_eq!(incomplete.into_iter().filter(|text| !is_incomplete(text)).collect::<Vec<_>>(), [""; 0]);
    assert_eq!(complete.into_iter().filter(is_incomplete).collect::<Vec<_>>(), [""; 0]);
}
