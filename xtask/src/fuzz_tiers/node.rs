//! Node.js as the oracle for the interpreter.

use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

/// Runs each line as a program in a new context, and answers with a line. A program's line breaks come as form feeds.
const SERVER: &str = r#"
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  let output = "";
  const context = { print: (text) => void (output += text + " ") };
  try {
    require("vm").runInNewContext(line.replace(/\f/g, "\n"), context, { microtaskMode: "afterEvaluate", timeout: 10000 });
  } catch {
    output += "threw";
  }
  console.log(output);
});"#;

/// Older ones lack syntax and methods that the programs use.
const LEAST_VERSION: u32 = 21;

pub struct Node(Child);

impl Node {
    /// Gives `None` if there is no such program, or it is too old.
    pub fn start(program: &Path) -> io::Result<Option<Node>> {
        let version = Command::new(program).args(["-p", "parseInt(process.versions.node)"]).output().ok();
        let version = version.and_then(|output| String::from_utf8(output.stdout).ok()?.trim().parse::<u32>().ok());
        if version.is_none_or(|version| version < LEAST_VERSION) {
            println!("not compared with Node.js, as `{}` is not version {LEAST_VERSION} or later", program.display());
            return Ok(None);
        }
        Command::new(program)
            .args(["-e", SERVER])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .map(Node)
            .map(Some)
    }

    pub fn output_of(&mut self, source: &str) -> io::Result<String> {
        let (input, output) = self.0.stdin.as_mut().zip(self.0.stdout.as_mut()).expect("both are piped");
        writeln!(input, "{}", source.replace('\n', "\x0C"))?;
        BufReader::new(output).lines().next().unwrap_or(Err(io::Error::other("Node.js has ended")))
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        _ = self.0.wait();
    }
}
