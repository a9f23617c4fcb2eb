//! Makes seeded programs that warm up on some types and shapes, then meet others, and break what code has assumed.
//!
//! A statement has a line to itself, which is what lets a program be shrunk by lines.

use std::fmt::Write;

use super::templates::*;

pub const FUNCTION_PREFIX: &str = "generated";
const FUNCTIONS: usize = 3;
const PROBES_PER_PROGRAM: usize = 2;
/// The lengths of the prelude's lists. Half of the phases sabotage nothing.
const NUMBERS: usize = 6;
const OBJECTS: usize = 6;
const ARRAYS: usize = 7;
const SABOTAGES: usize = 2 * 40;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Plain,
    Generator,
    Async,
}

struct Generator {
    state: u64,
    /// The functions so far. The last is being written, and the others may be called.
    functions: Vec<Kind>,
    /// Whether the last is a method, with `super` and private names.
    is_method: bool,
    loops: usize,
    /// How much deeper blocks may nest.
    depth: usize,
}

pub fn program(seed: u64) -> String {
    let mut generator = Generator { state: seed, functions: Vec::new(), is_method: false, loops: 0, depth: 0 };
    let mut source = String::from(include_str!("prelude.js"));
    (0..FUNCTIONS).for_each(|index| source += &generator.function(index));
    (0..PROBES_PER_PROGRAM).for_each(|_| source += &generator.probe());
    for (round, calls) in [70, 15, 60, 15].into_iter().enumerate() {
        let [numbers, objects, arrays] =
            [NUMBERS, OBJECTS, ARRAYS].map(|limit| generator.below(limit.min(3 + 2 * round)));
        let (function, sabotage) = (generator.caller_of(FUNCTIONS - 1), generator.below(SABOTAGES));
        _ = writeln!(source, "phase({function}, {calls}, {numbers}, {objects}, {arrays}, {sabotage});");
    }
    source + "(async () => { for (let i = 0; i < 99; i++) await 0; print(log); })();\n"
}

impl Generator {
    fn below(&mut self, limit: usize) -> usize {
        self.state = self.state.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.state ^ self.state >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        ((mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB) >> 33) as usize % limit
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn function(&mut self, index: usize) -> String {
        let kind =
            if self.below(5) > 0 { Kind::Plain } else { self.pick(&[Kind::Generator, Kind::Generator, Kind::Async]) };
        self.functions.push(kind);
        self.depth = index;
        self.is_method = self.below(4) == 0;
        let name = format!("{FUNCTION_PREFIX}{index}");
        let (opening, closing) = if self.is_method {
            let (heritage, keyword) = (self.pick(HERITAGES), ["", "*", "async "][kind as usize]);
            (
                format!("var {name} = hosted(class Host extends {heritage} {{ {MEMBERS} {keyword}{name}"),
                format!("}} }}, '{name}');"),
            )
        } else {
            (format!("{} {name}", ["function", "function*", "async function"][kind as usize]), "}".into())
        };
        let strictness = self.pick(&["", " 'use strict';"]);
        let object = self.pick(&["o", "new P(a, 1)", "{ x: a, y: b }", "new S(b, 0.5)"]);
        let array = self.pick(&["r", "[a, b]", "[1, 2]", "[0.5, a * 1]"]);
        let body = self.fill("¶return #;", 2);
        format!(
            "{opening}(a, b, o, r) {{{strictness}\n\
             var u = 1, v = a, w = 0.5, t, p = {object}, q = {array}; let captured = b;{body}\n{closing}\n"
        )
    }

    fn probe(&mut self) -> String {
        let expression =
            [PROBES, PROBED_OPERATIONS, PROBED_OPERANDS].into_iter().fold("#".to_string(), |text, choices| {
                text.chars()
                    .map(|each| if each == '#' { format!("({})", self.pick(choices)) } else { each.into() })
                    .collect()
            });
        format!("probe((a, b) => {expression}, {}, {});\n", self.pick(EDGES), self.pick(EDGES))
    }

    /// A function that runs a generated one to its end, or as far as it goes without waiting.
    fn caller_of(&self, index: usize) -> String {
        let call = format!("{FUNCTION_PREFIX}{index}(a, b, o, r)");
        match self.functions[index] {
            Kind::Plain => format!("{FUNCTION_PREFIX}{index}"),
            Kind::Generator => format!("((a, b, o, r) => {{ for (const x of {call}) if (note(x) === 7) break; }})"),
            Kind::Async => format!("((a, b, o, r) => void {call}.then(note, note))"),
        }
    }

    /// Fills a template, with expressions that nest this deep.
    fn fill(&mut self, template: &str, depth: usize) -> String {
        let piece = |character| match character {
            '#' => self.expression(depth),
            '♯' => "#".into(),
            '@' => self.index(),
            '$' => self.pick(VARIABLES).into(),
            // No string that is kept is long, or loops would double it without end.
            '§' => self.fill("(typeof (t = #) === 'string' ? t.slice(0, 15) : t)", depth),
            '¶' => {
                (0..=self.below(self.depth + 2)).fold("\n".into(), |lines: String, _| lines + &self.statement() + "\n")
            }
            other => other.to_string(),
        };
        template.chars().map(piece).collect()
    }

    fn index(&mut self) -> String {
        match self.below(8) {
            0..4 if self.loops > 0 => format!("i{}", self.below(self.loops)),
            0..5 => self.below(4).to_string(),
            5 | 6 => self.fill("($ & 7)", 0),
            _ => self.fill("($ % 9)", 0),
        }
    }

    fn expression(&mut self, depth: usize) -> String {
        let Some(depth) = depth.checked_sub(1).filter(|_| self.below(5) > 0) else {
            return match self.below(10) {
                0..2 => format!("({})", self.pick(CONSTANTS)),
                2 if self.loops > 0 => format!("i{}", self.below(self.loops)),
                3 | 4 => self.pick(LOADS).into(),
                _ => self.pick(VARIABLES).into(),
            };
        };
        let callable = self.functions.len() - 1;
        if callable > 0 && self.loops == 0 && self.below(10) == 0 {
            let callee = self.below(callable);
            return self.caller_of(callee) + &self.fill("(#, #, o, r)", depth);
        }
        let family = if self.is_method && self.below(4) == 0 { METHOD_EXPRESSIONS } else { self.pick(EXPRESSIONS) };
        let template = self.pick(family);
        format!("({})", self.fill(template, depth))
    }

    fn statement(&mut self) -> String {
        let template = match (self.below(14), self.functions.last()) {
            (0..3, Some(Kind::Generator)) => "v = yield #;",
            (0..3, Some(Kind::Async)) => "v = await §;",
            (3, _) if self.loops > 0 => self.pick(LOOP_EXITS),
            (4 | 5, _) if self.is_method => self.pick(METHOD_STATEMENTS),
            (choice @ 8.., _) if self.depth > 0 => return self.compound(choice >= 11),
            _ => self.pick(STATEMENTS),
        };
        self.fill(template, 2)
    }

    fn compound(&mut self, is_loop: bool) -> String {
        let (outer, template) = ((self.depth, self.loops), self.pick(if is_loop { LOOPS } else { BLOCKS }));
        let template = template.replace('ℹ', &format!("i{}", self.loops));
        (self.depth, self.loops) = (self.depth - 1, self.loops + usize::from(is_loop));
        let text = self.fill(&template, 2);
        (self.depth, self.loops) = outer;
        text
    }
}
