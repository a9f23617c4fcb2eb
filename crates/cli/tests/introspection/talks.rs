//! The experiments that talks on V8 and JavaScriptCore use to show how an engine works.

use crate::{pinned, with_natives};

macro_rules! add {
    ($rest:literal) => {
        concat!("function add(x, y) {\n  return x + y;\n}\n", $rest)
    };
}

pinned! {
    tree_and_bytecode: "--print-ast --print-bytecode-filter=add", add!("console.log(add(1, 2));");
    bytecode_comes_with_the_first_call: "--print-bytecode-filter=f*",
        "function foo(x, y) { return x + y; } function far() {} print('declared'); print(foo(2, 3)); (function first() {})();";
    feedback_after_one_call: "", add!("console.log(add(1, 2)); %DebugPrint(add);");
    feedback_before_any_call: "", add!("%EnsureFeedbackVectorForFunction(add); %DebugPrint(add);");
    optimizing_on_the_next_call: "--trace-opt",
        add!("add(1, 2); %OptimizeFunctionOnNextCall(add); %EnsureFeedbackVectorForFunction(add); add(1, 2); %DebugPrint(add);");
    optimized_code: "--print-opt-code", add!("add(1, 2); %OptimizeFunctionOnNextCall(add); add(1, 2);");
    deoptimizing_on_doubles: "--trace-deopt-verbose", add!("add(1, 2); %OptimizeFunctionOnNextCall(add); add(1, 2); add(1.1, 2.2);");
    deoptimizing_on_a_string: "--trace-deopt",
        add!("%EnsureFeedbackVectorForFunction(add); add(1, 2); %OptimizeFunctionOnNextCall(add); add(1, 2); add(1, '2'); %DebugPrint(add);");
    a_literal_shares_its_elements: "", "const array = [1, 2, 3]; %DebugPrint(array);";
    kinds_get_more_general: "--trace-elements-transitions",
        "const array = [1, 2, 3]; array.push(4.56); array.push('x'); array[9] = 1; print(array[8], array[0]); %DebugPrint(array);";
    array_likes: "", "const like = {}; like[0] = 'a'; like[1] = 'b'; like[2] = 'c'; like.length = 3;
        const log = (value, index) => console.log(`${index}: ${value}`);
        Array.prototype.forEach.call(like, log); Array.prototype.slice.call(like, 0).forEach(log);
        (function () { Array.prototype.forEach.call(arguments, log); })('a', 'b', 'c');
        ((...all) => all.forEach(log))('a', 'b', 'c'); %DebugPrint(like);";
}

#[test]
fn the_feedback_lattice() {
    let climbs = [
        ("", "None"),
        ("add(1, 2)", "SignedSmall"),
        ("add(1, 2); add(1.1, 2.2)", "Number"),
        ("add(2 ** 30, 2 ** 30)", "Number"),
        ("add(1, 2); add(null, 2); add(undefined, 2)", "NumberOrOddball"),
        ("add('a', 'b')", "String"),
        ("add(1n, 2n)", "BigInt"),
        ("add('1', 2)", "Any"),
        ("add([], {})", "Any"),
        ("add(1n, 2n); add(1, 2)", "Any"),
    ];
    for (calls, level) in climbs {
        let printed =
            with_natives("", &format!("{}{calls}; %DebugPrint(add)", add!("%EnsureFeedbackVectorForFunction(add);")));
        assert!(printed.contains(&format!(" - slot #0 BinaryOp BinaryOp:{level} {{")), "{calls}: {printed}");
        assert!(
            printed.contains(&format!(" - invocation count: {}\n", calls.matches("add").count())),
            "{calls}: {printed}"
        );
    }
}

#[test]
fn the_kind_of_each_array() {
    let arrays = [
        ("a = [3, 2, 1, +0]", "PACKED_SMI"),
        ("a = [3, 2, 1, -0]", "PACKED_DOUBLE"),
        ("a = [3, 2, 1, NaN, Infinity]", "PACKED_DOUBLE"),
        ("a = ['a', 'b', 'c']; a.push(1); a.push({})", "PACKED"),
        ("a = new Array(3)", "HOLEY_SMI"),
        ("a = new Array(3); a[0] = 0.5", "HOLEY_DOUBLE"),
        ("a = new Array(3); a[0] = 'a'; a[1] = 'b'; a[2] = 'c'", "HOLEY"),
        ("a = []; a[1e6] = 1", "DICTIONARY"),
    ];
    for (script, kind) in arrays {
        let printed = with_natives("", &format!("{script}; %DebugPrint(a)"));
        assert!(printed.contains(&format!("> [{kind}_ELEMENTS")), "{script}: {printed}");
    }
}

#[test]
fn optimized_add_is_no_longer_than_v8s() {
    let printed = with_natives("--print-opt-code", add!("add(1, 2); %OptimizeFunctionOnNextCall(add); add(1, 2);"));
    let (before_exits, _) = printed.split_once("-- deoptimize").unwrap();
    let count = before_exits.lines().filter(|line| line.trim_start().starts_with("0x")).count();
    assert!((10..=29).contains(&count), "{printed}");
}
