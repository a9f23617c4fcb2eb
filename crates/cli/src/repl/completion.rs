//! Completes the name of a global, of a native, or of a property at the end of a chain such as `a.b?.c`.

use std::collections::BTreeSet;
use std::time::Duration;

use camshaft::shell;
use rustyline::completion::Completer;
use rustyline::highlight::Highlighter;
use rustyline::hint::Hinter;
use rustyline::validate::Validator;
use rustyline::{Context, Helper};

use super::engine::Engine;

/// The editor reads no key while it waits, not even the Ctrl-C that would stop a timer that keeps the engine busy.
const PATIENCE: Duration = Duration::from_secs(3);

pub struct Names(pub Engine);

fn is_name_part(each: char) -> bool {
    each.is_alphanumeric() || each == '_' || each == '$'
}

fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_numeric()) && text.chars().all(is_name_part)
}

/// Splits off the name, perhaps empty, that `text` ends with.
fn split_name(text: &str) -> (&str, &str) {
    text.split_at(text.trim_end_matches(is_name_part).len())
}

/// The names in the chain that `text` ends with, each followed by its dot. `None` if the chain starts with anything but
/// a variable, since a call or another expression would have to be run.
fn chain(mut text: &str) -> Option<Vec<String>> {
    let mut names = Vec::new();
    while let Some(before) = text.strip_suffix('.').filter(|_| !text.ends_with("...")) {
        let (rest, name) = split_name(before.strip_suffix('?').unwrap_or(before));
        names.insert(0, is_name(name).then(|| name.to_owned())?);
        text = rest;
    }
    Some(names)
}

impl Completer for Names {
    type Candidate = String;

    fn complete(&self, line: &str, position: usize, _: &Context) -> rustyline::Result<(usize, Vec<String>)> {
        let (before, start) = split_name(&line[..position]);
        let Some(path) = chain(before) else { return Ok((position, Vec::new())) };
        if line[..position].trim().is_empty() {
            // Tab indents, so that pasted code is not completed.
            return Ok((position, vec!["  ".into()]));
        }
        let (start, follows_percent) = (start.to_owned(), before.ends_with('%'));
        let answer = self.0.ask(move |runtime| {
            let matching = |names: BTreeSet<String>| {
                Vec::from_iter(names.into_iter().filter(|name| name.starts_with(&start) && is_name(name)))
            };
            // If no native fits, the `%` may be a remainder.
            let natives = follows_percent.then(|| matching(shell::native_names(runtime))).filter(|all| !all.is_empty());
            natives
                .unwrap_or_else(|| matching(shell::names_in(runtime, &Vec::from_iter(path.iter().map(String::as_str)))))
        });
        Ok((before.len(), answer.recv_timeout(PATIENCE).unwrap_or_default()))
    }
}

impl Hinter for Names {
    type Hint = String;
}

impl Highlighter for Names {}

impl Validator for Names {}

impl Helper for Names {}

#[cfg(test)]
mod tests {
    use super::chain;

    #[test]
    fn a_chain_starts_with_a_variable() {
        for (text, names) in [("1 + ", ""), ("f(a.é$?.", "a é$"), ("[...", ""), ("[...a.", "a")] {
            assert_eq!(chain(text).unwrap().join(" "), names, "{text}");
        }
        for text in ["f().", "a[0].b.", "1.", "'a'.", "."] {
            assert_eq!(chain(text), None, "{text}");
        }
    }
}
