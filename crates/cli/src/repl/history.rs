//! The file that keeps inputs from one session to the next.

use std::env;
use std::path::{Path, PathBuf};

use super::editor::Editor;
use crate::report::complain;

/// Names the file. If it is empty, there is none.
const VARIABLE: &str = "CAMSHAFT_HISTORY";
const DEFAULT_NAME: &str = ".camshaft_history";

pub struct HistoryFile(Option<PathBuf>);

impl HistoryFile {
    pub fn from_environment() -> HistoryFile {
        HistoryFile(match env::var_os(VARIABLE) {
            Some(path) => (!path.is_empty()).then(|| path.into()),
            None => env::home_dir().map(|home| home.join(DEFAULT_NAME)),
        })
    }

    pub fn load(&mut self, editor: &mut Editor) {
        self.attempt(|path| if path.exists() { editor.load_history(path) } else { Ok(()) });
    }

    pub fn append(&mut self, editor: &mut Editor) {
        self.attempt(|path| editor.append_history(path));
    }

    /// After a failure the session goes on without the file.
    fn attempt(&mut self, operation: impl FnOnce(&Path) -> rustyline::Result<()>) {
        if let Some(path) = &self.0
            && let Err(error) = operation(path)
        {
            complain(format_args!("camshaft: cannot keep history in {}: {error}\n", path.display()));
            self.0 = None;
        }
    }
}
