//! One test: its metadata, and running it as the suite's INTERPRETING.md says.

use std::error::Error;
use std::fs;
use std::path::Path;
use std::sync::mpsc;

use camshaft::{Runtime, Text};

use super::suite::Suite;

/// What the engine does not implement: proposals, tail calls, `document.all`, and the two large optional libraries.
const LEFT_OUT: &[&str] = &[
    "IsHTMLDDA",
    "Iterator.prototype.join",
    "ShadowRealm",
    "Temporal",
    "await-dictionary",
    "decorators",
    "error-stack-accessor",
    "export-defer",
    "immutable-arraybuffer",
    "import-bytes",
    "import-defer",
    "import-text",
    "nonextensible-applies-to-private",
    "source-phase-imports",
    "source-phase-imports-module-source",
    "tail-call-optimization",
];

const STRICT: &str = "\"use strict\";\n";

pub struct Case<'a> {
    path: &'a Path,
    text: &'a str,
    metadata: &'a str,
}

impl<'a> Case<'a> {
    pub fn new(path: &'a Path, text: &'a str) -> Case<'a> {
        let metadata = text.split_once("/*---").and_then(|(_, rest)| rest.split_once("---*/")).unwrap_or_default().0;
        Case { path, text, metadata }
    }

    /// The words under a key of the metadata, whichever way YAML writes them.
    fn words(&self, key: &'a str) -> impl Iterator<Item = &'a str> {
        let value = move |line: &'a str| line.strip_prefix(key)?.strip_prefix(':');
        let mut lines = self.metadata.split(['\n', '\r']).skip_while(move |line| value(line).is_none());
        let first = lines.next().and_then(value);
        let lines = first.into_iter().chain(lines.take_while(|line| line.is_empty() || line.starts_with([' ', '-'])));
        lines.flat_map(|line| line.split([' ', ',', '[', ']'])).filter(|word| !matches!(*word, "" | "-"))
    }

    fn has_flag(&self, flag: &str) -> bool {
        self.words("flags").any(|each| each == flag)
    }

    pub fn is_left_out(&self) -> bool {
        self.words("features").any(|feature| LEFT_OUT.contains(&feature) || feature.starts_with("Intl"))
            || self.path.iter().any(|part| part == "intl402")
            || self.has_flag("CanBlockIsFalse")
    }

    /// The test runs once with each of these before its text.
    pub fn prologues(&self) -> &'static [&'static str] {
        if self.has_flag("onlyStrict") {
            &[STRICT]
        } else if ["noStrict", "raw", "module"].iter().any(|flag| self.has_flag(flag)) {
            &[""]
        } else {
            &["", STRICT]
        }
    }

    pub fn run(&self, runtime: &mut Runtime, suite: &Suite, prologue: &str) -> Result<(), Box<dyn Error>> {
        let (printer, printed) = mpsc::channel();
        runtime.set_function("print", move |Text(line)| printer.send(line))?;
        runtime.set_module_loader(camshaft_host::FileLoader);
        camshaft::inspect::install_test262(runtime)?;
        if !self.has_flag("raw") {
            let done = self.has_flag("async").then_some("doneprintHandle.js");
            for name in ["assert.js", "sta.js"].into_iter().chain(done).chain(self.words("includes")) {
                runtime.eval_named::<()>(name, &fs::read_to_string(suite.harness(name))?)?;
            }
        }

        let name = self.path.to_string_lossy();
        let result = if self.has_flag("module") {
            runtime.eval_module(&name)
        } else {
            runtime.eval_named(&name, &[prologue, self.text].concat())
        };
        let negative = |key| self.words("negative").skip_while(|&word| word != key).nth(1);
        match (result, negative("type:")) {
            (Ok(()), Some(expected)) => Err(format!("no {expected} was thrown").into()),
            // A test that should not have parsed starts by throwing a string, so the type also tells the phase.
            (Err(error), Some(expected)) if error.message().split(':').next() == Some(expected) => Ok(()),
            (Err(error), _) => Err(error.message().into()),
            (Ok(()), None) if self.has_flag("async") => {
                match printed.try_iter().find(|line| line.starts_with("Test262:Async")) {
                    Some(line) if line == "Test262:AsyncTestComplete" => Ok(()),
                    line => Err(line.unwrap_or("$DONE was never called".into()).into()),
                }
            }
            (Ok(()), None) => Ok(()),
        }
    }
}
