//! Makes seeded programs that warm up on some types and shapes, then meet others, and break what code has assumed.

use std::fmt::Write;

const PRELUDE: &str = r#"
var hash = 0, g0 = 1, g1 = 2.5, ticks = 0, sabotage = null;
let l0 = 7;
function note(v) {
  var s = typeof v === "object" && v !== null ? (Array.isArray(v) ? "array" + v.length : "object") :
    typeof v === "function" ? "function" : Object.is(v, -0) ? "-0" : typeof v + String(v);
  for (var i = 0; i < s.length; i++) hash = (Math.imul(hash, 31) + s.charCodeAt(i)) | 0;
  return v;
}
function tick() { if (++ticks % 5 == 0 && sabotage) { var s = sabotage; sabotage = null; s(); } return 1; }
function P(x, y) { this.x = x; this.y = y; }
P.prototype.m = function (k) { return this.x - k; };
P.prototype.shared = 3;
Object.defineProperty(P.prototype, "z", { get: function () { return this.y; }, set: function (v) { this.y = v; }, configurable: true });
function Q(x) { this.w = 0; P.call(this, x, 2); }
Q.prototype = Object.create(P.prototype);
Q.prototype.m = function (k, unused1, unused2, unused3) { return k * 2; };
function R(x) { this.x = x; if (x === 3) return { x: 9, y: 9, m: Math.abs }; }
R.prototype.m = function () { return arguments.length + (arguments[0] | 0); };
var K = { c: 5, inner: { d: 1.5 }, f: function (a, b) { return a < b; } };
function forward() { return K.f.apply(K, arguments); }
var module = (function () { var once, count = 0; once = 4; return {
  read: function () { return once + count; }, bump: function () { return count = (count + 1) & 7; }, reset: function (v) { once = v; } }; })();
var ta = [new Int32Array(8), new Float64Array(8), new Uint8Array(8), new Uint32Array(8), new Float32Array(8), new Uint8ClampedArray(8), new Int16Array(8)];
var i32 = ta[0], f64 = ta[1], u32 = ta[3];
var numbers = [[0, 1, 2, 3, 5, 7, 100], [0.5, 1, -2.25, 3, 1e3], [0, -1, 1, -7, 2147483647, -2147483648, 1073741824],
  [-0, NaN, Infinity, -Infinity, 4294967295, 1e21, -0.5, 2.5, 0, 3], [1, 2, undefined, null, true, false],
  ["1", "", "abc", 2, "a long string of text", "\u1234x", { valueOf: tick }]];
var objects = [[v => new P(v, 1)], [v => new P(v, 1), v => new Q(v)], [v => ({ x: v, y: 2, m: Math.abs }), v => new R(v), v => new P(1, v)],
  [v => ({ y: 1, x: v, m: tick }), v => new Q(v), v => new R(v), v => Object.freeze(new P(v, v)), v => Object.create(new P(v, 0)),
   v => { var o = new P(v, 1); o.a = o.b = o.c = 1; delete o.a; return o; }, v => "text", v => 5]];
var arrays = [[v => [1, 2, 3, 4]], [v => [1.5, v * 1, 3, 4]], [v => [v, 2, v, 4], v => [0, 1, 2, 3, 4]],
  [v => [1, , 3], v => new Array(4), v => [], v => [{}, "s", v]], [v => ta[0]], [v => ta[1], v => ta[2], v => ta[3]],
  [v => ta[4], v => ta[5], v => ta[6], v => ({ 0: v, 1: 2, length: 2 }), v => "abcd", v => [0.5]]];
var sabotages = [
  () => { P.prototype.m = function (k) { return k + 0.5; }; }, () => { g0 = "g"; }, () => { l0 = -0; }, () => { K.c = 6.5; },
  () => { K.inner = { e: 1, d: 2 }; }, () => { Array.prototype[5] = 55; }, () => { Object.prototype[1] = 11; }, () => module.reset(0.25),
  () => { delete P.prototype.shared; }, () => { Q.prototype.shared = 4; }, () => { Object.setPrototypeOf(Q.prototype, R.prototype); },
  () => { Object.defineProperty(P.prototype, "z", { value: 8 }); }, () => { P.prototype = { m: tick }; }, () => { Math.abs = Math.ceil; },
  () => { Object.defineProperty(Object.prototype, "w", { set: note, get: tick }); }, () => { K.f = function (a) { throw a; }; },
  () => { Object.prototype.missing = 1; }, () => { Object.defineProperty(P, Symbol.hasInstance, { value: tick }); }];
function phase(f, calls, n, o, a, s) {
  for (var i = 0; i < calls; i++) {
    var pool = numbers[n], x = pool[i % pool.length], y = pool[(i * 3 + (i >> 3)) % pool.length];
    if (i == calls - 9) sabotage = sabotages[s];
    try { note(f(x, y, objects[o][i % objects[o].length](x), arrays[a][i % arrays[a].length](y))); }
    catch (e) { note(e instanceof Error ? e.name : e); }
  }
  print(hash);
}
"#;

const VARIABLES: [&str; 6] = ["a", "b", "u", "v", "w", "captured"];
const CONSTANTS: [&str; 16] =
    ["0", "1", "2", "3", "-1", "4", "7", "31", "255", "0.5", "-0", "1000", "65536", "2147483647", "1e10", "-3"];

struct Generator {
    state: u64,
    /// The functions that are defined so far, and so may be called.
    functions: usize,
    loops: usize,
    names: usize,
}

pub fn program(seed: u64) -> String {
    let mut generator = Generator { state: seed, functions: 0, loops: 0, names: 0 };
    let mut source = PRELUDE.to_string();
    for index in 0..3 {
        let strict = generator.pick(&["", "'use strict';"]);
        let (body, result) = (generator.block(2, 2 + index), generator.expression(2));
        let locals = "var u = 1, v = a, w = 0.5, t; let captured = b;";
        writeln!(source, "function f{index}(a, b, o, r) {{ {strict} {locals}\n{body} return {result}; }}").unwrap();
        generator.functions += 1;
    }
    for round in 0..5 {
        let mut up_to = |limit: usize| generator.below(limit.min(2 + 2 * round));
        let (numbers, objects, arrays) = (up_to(6), up_to(4), up_to(7));
        let (function, calls, sabotage) = (2 - generator.below(4) / 3, [900, 60, 700][round % 3], generator.below(24));
        writeln!(source, "phase(f{function}, {calls}, {numbers}, {objects}, {arrays}, {sabotage});").unwrap();
    }
    source
}

impl Generator {
    fn below(&mut self, limit: usize) -> usize {
        self.state = self.state.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.state ^ self.state >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        ((mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB) >> 33) as usize % limit
    }

    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.below(choices.len())]
    }

    /// Fills a template: `#` is an expression, `@` an index, and `$` a variable.
    fn fill(&mut self, template: &str, depth: usize) -> String {
        let piece = |character| match character {
            '#' => self.expression(depth),
            '@' => self.index(),
            '$' => self.pick(&VARIABLES).into(),
            other => other.to_string(),
        };
        template.chars().map(piece).collect()
    }

    fn index(&mut self) -> String {
        match self.below(8) {
            0..3 if self.loops > 0 => format!("i{}", self.below(self.loops)),
            0..5 => self.below(4).to_string(),
            5 => self.fill("$ & 7", 0),
            _ => self.fill("$ % 9", 0),
        }
    }

    fn expression(&mut self, depth: usize) -> String {
        let Some(depth) = depth.checked_sub(1) else {
            return match self.below(10) {
                0..2 => format!("({})", self.pick(&CONSTANTS)),
                2 if self.loops > 0 => format!("i{}", self.below(self.loops)),
                3 => self.pick(&["g0", "g1", "l0", "K.c", "K.inner.d", "o.x", "o.y", "r.length"]).into(),
                _ => self.pick(&VARIABLES).into(),
            };
        };
        let template = match self.below(14) {
            0..4 => self.pick(&[
                "# + #",
                "# - #",
                "# * #",
                "# / #",
                "# % #",
                "-#",
                "+#",
                "# + # + # | 0",
                "# * 3 - # >>> 0",
                "$++",
                "--$",
                "# ** 2",
            ]),
            4..6 => {
                self.pick(&["# & #", "# | #", "# ^ #", "# << #", "# >> #", "# >>> #", "~#", "(# >>> 0) < (# >>> 0)"])
            }
            6 => self.pick(&[
                "# < #",
                "# <= #",
                "# > #",
                "# >= #",
                "# == #",
                "# != #",
                "# === #",
                "# !== #",
                "# == null",
                "!#",
                "o == r",
                "$ === 'abc'",
            ]),
            7 => self.pick(&[
                "# ? # : #",
                "# && #",
                "# || #",
                "# ?? #",
                "typeof #",
                "typeof $ === 'number'",
                "o instanceof P",
                "'w' in K",
            ]),
            8 => self.pick(&[
                "o.x",
                "o.y",
                "o.z",
                "o.w",
                "o.shared",
                "o.missing",
                "o.m(#)",
                "new P(#, #).m(#)",
                "new R(#).x",
                "new Q(#).z",
                "({ x: #, y: # }).y",
            ]),
            9 | 10 => self.pick(&[
                "r[@]",
                "r[@]",
                "i32[@]",
                "f64[@]",
                "u32[@]",
                "[#, #][@]",
                "[1, 2, 3][@]",
                "'héllo'[@]",
                "'hello'.charCodeAt(@)",
                "String($).charAt(@)",
            ]),
            11 => self.pick(&[
                "Math.floor(#)",
                "Math.round(#)",
                "Math.ceil(#)",
                "Math.abs(#)",
                "Math.min(#, #)",
                "Math.max(#, #)",
                "Math.sqrt(#)",
                "Math.imul(#, #)",
                "Math.fround(#)",
                "Math.clz32(#)",
                "Math.trunc(#)",
                "Math.sin(#)",
                "String.fromCharCode(#)",
            ]),
            12 if self.functions > 0 && self.loops == 0 => {
                let callee = self.below(self.functions);
                return self.fill(&format!("f{callee}(#, #, o, r)"), depth);
            }
            _ => self.pick(&[
                "tick()",
                "module.read()",
                "module.bump()",
                "forward(#, #)",
                "K.f.call(null, #)",
                "note(#)",
                "(() => captured)()",
                "K.f.bind(K, #)(#)",
            ]),
        };
        format!("({})", self.fill(template, depth))
    }

    fn block(&mut self, depth: usize, most: usize) -> String {
        (0..=self.below(most)).map(|_| self.statement(depth) + "\n").collect()
    }

    fn statement(&mut self, depth: usize) -> String {
        // No string that is stored is long, or loops would double it without end.
        const STORED: &str = "typeof (t = #) === 'string' ? t.slice(0, 15) : t";
        let simple = match self.below(if depth == 0 { 8 } else { 14 }) {
            0 | 1 => self
                .pick(&["$ = # - #;", "$ = # | 0;", "$ *= #;", "$ ^= #;", "u = u + 1 | 0;", "w -= #;", "$ = # < #;"])
                .into(),
            2 | 3 => format!("$ = {STORED};"),
            4 => format!("{} = {STORED};", self.pick(&["o.x", "o.y", "o.z", "o.w", "g1", "r[@]", "r[@]"])),
            5 => self
                .pick(&[
                    "i32[@] = #;",
                    "f64[@] = #;",
                    "ta[@ % 7 | 0][1] = #;",
                    "if (r.push && r.length < 9) r.push($);",
                    "if (r.pop) note(r.pop());",
                ])
                .into(),
            6 => "note(#);".into(),
            7 if self.loops > 0 => self.pick(&["if (#) break;", "if (#) continue;", "if (#) return #;"]).into(),
            7 => self.pick(&["if (# === 2) throw #;", "for (var key in o) note(key);"]).into(),
            kind => return self.compound(kind, depth - 1),
        };
        self.fill(&simple, 2)
    }

    fn compound(&mut self, kind: usize, depth: usize) -> String {
        let test = self.expression(2);
        if kind >= 11 {
            let (counter, limit) =
                (format!("i{}", self.loops), self.pick(&["3", "4", "6", "(r.length & 7)", "(a & 3)"]));
            self.loops += 1;
            let body = self.block(depth, 3);
            self.loops -= 1;
            self.names += 1;
            let capture =
                if self.names.is_multiple_of(4) { format!("note((() => {counter})());") } else { String::new() };
            return format!("for (let {counter} = 0; {counter} < {limit}; {counter}++) {{ {capture}\n{body}}}");
        }
        let [first, second] = [0; 2].map(|_| self.block(depth, 2));
        match (kind, self.below(3)) {
            (8, 0) => format!("try {{\n{first}}} finally {{\n{second}}}"),
            (8, _) => format!("try {{\n{first}}} catch (e) {{ note(u);\n{second}}}"),
            (9, 0) => format!(
                "switch ({test}) {{ case 0: case 1: u = 2; case 2:\n{first}case 3: break; case 5: v = 0; default:\n{second}}}"
            ),
            _ => format!("if ({test}) {{\n{first}}} else {{\n{second}}}"),
        }
    }
}
