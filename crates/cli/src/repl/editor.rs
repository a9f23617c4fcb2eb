//! The thread that reads inputs, each of as many lines as it takes.

use std::sync::mpsc::Receiver;
use std::thread;

use camshaft::shell;
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{CompletionType, Config};

use super::completion::Names;
use super::engine::{Engine, Event};
use super::history::HistoryFile;

const PROMPT: &str = "> ";
const CONTINUATION: &str = "| ";
const EXIT: &str = ".exit";
const HISTORY_LENGTH: usize = 1000;

pub type Editor = rustyline::Editor<Names, FileHistory>;

/// It reads one input for each of `prompts`, and in between leaves the terminal to the script.
pub fn spawn(engine: Engine, prompts: Receiver<()>) {
    thread::spawn(move || {
        let result = match read_inputs(&engine, &prompts) {
            Err(ReadlineError::Eof) => Ok(()),
            result => result,
        };
        // A timer that never returns must not keep the session open.
        engine.interrupt();
        engine.send(Event::End(result));
    });
}

fn read_inputs(engine: &Engine, prompts: &Receiver<()>) -> rustyline::Result<()> {
    let config = Config::builder().completion_type(CompletionType::List).max_history_size(HISTORY_LENGTH)?;
    let mut editor = Editor::with_config(config.build())?;
    editor.set_helper(Some(Names(engine.clone())));
    let mut history = HistoryFile::from_environment();
    history.load(&mut editor);
    for () in prompts {
        let input = read_input(&mut editor, engine)?;
        editor.add_history_entry(&input)?;
        history.append(&mut editor);
        engine.send(Event::Input(input));
    }
    Ok(())
}

/// Ctrl-C drops what has been typed, and stops any timer that is running.
fn read_input(editor: &mut Editor, engine: &Engine) -> rustyline::Result<String> {
    let mut input = String::new();
    loop {
        match editor.readline(if input.is_empty() { PROMPT } else { CONTINUATION }) {
            Ok(line) if input.is_empty() && line.trim().is_empty() => {}
            Ok(line) if input.is_empty() && line.trim() == EXIT => return Err(ReadlineError::Eof),
            Ok(line) => {
                input.push_str(&line);
                // With its line ending, a string that is left open is an error and not the start of a longer one.
                let lines = format!("{input}\n");
                if engine.ask(move |runtime| shell::is_incomplete_input(runtime, &lines)).recv() != Ok(true) {
                    return Ok(input);
                }
                input.push('\n');
            }
            Err(ReadlineError::Interrupted) => {
                input.clear();
                engine.interrupt();
            }
            Err(error) => return Err(error),
        }
    }
}
