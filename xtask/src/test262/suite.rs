//! Finding the suite, and the tests in it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

const REPOSITORY: &str = "https://github.com/tc39/test262.git";
const COMMIT: &str = "be13516fb6441b950ba8a3df97eb34062c186972";

pub struct Suite(PathBuf);

impl Suite {
    pub fn locate() -> io::Result<Suite> {
        if let Some(directory) = env::var_os("TEST262_DIR") {
            let suite = Suite(directory.into());
            let complaint =
                || io::Error::other(format!("TEST262_DIR is {}, which has no `harness`", suite.0.display()));
            return if suite.harness("").is_dir() { Ok(suite) } else { Err(complaint()) };
        }
        let suite = Suite(Path::new(env!("CARGO_MANIFEST_DIR")).join("../target/test262").join(COMMIT));
        if !suite.harness("").is_dir() {
            fs::create_dir_all(&suite.0)?;
            suite.git(&["init", "--quiet"])?;
            suite.git(&["fetch", "--depth=1", REPOSITORY, COMMIT])?;
            suite.git(&["checkout", "--quiet", COMMIT])?;
        }
        Ok(suite)
    }

    fn git(&self, arguments: &[&str]) -> io::Result<()> {
        let succeeded = Command::new("git").args(arguments).current_dir(&self.0).status()?.success();
        succeeded.then_some(()).ok_or_else(|| io::Error::other("cannot clone test262: set TEST262_DIR to a copy of it"))
    }

    pub fn harness(&self, name: &str) -> PathBuf {
        self.0.join("harness").join(name)
    }

    pub fn test(&self, name: &str) -> PathBuf {
        self.0.join("test").join(name)
    }

    /// The tests at or below these paths, in order.
    pub fn list(&self, paths: &[String]) -> io::Result<Vec<String>> {
        let relative = |path: &String| path.trim_start_matches("test/").trim_end_matches('/').to_owned();
        let (mut pending, mut tests) = (paths.iter().map(relative).collect::<Vec<_>>(), Vec::new());
        while let Some(name) = pending.pop() {
            let path = self.test(&name);
            if path.is_dir() {
                for entry in fs::read_dir(path)? {
                    pending.push(format!("{name}/{}", entry?.file_name().display()));
                }
            } else if !path.exists() {
                return Err(io::Error::other(format!("there is no {}", path.display())));
            } else if name.ends_with(".js") && !name.contains("_FIXTURE") {
                tests.push(name);
            }
        }
        tests.sort_unstable();
        Ok(tests)
    }
}
