//! Hands tests to worker processes, and replaces any that dies.

use std::io::{self, BufRead, BufReader, Write};
use std::num::NonZeroUsize;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{env, thread};

use super::Outcome;
use super::worker::{FAILED, PASSED, SKIPPED};

/// The outcomes, in the order of the tests' names.
pub fn run(tests: &[String], workers: NonZeroUsize) -> io::Result<Vec<(&str, Outcome)>> {
    let next = AtomicUsize::new(0);
    let take = || tests.get(next.fetch_add(1, Ordering::Relaxed)).map(String::as_str);
    let shares = thread::scope(|scope| {
        let threads: Vec<_> = (0..workers.get()).map(|_| scope.spawn(|| supervise(take))).collect();
        threads
            .into_iter()
            .map(|thread| thread.join().expect("a supervisor does not panic"))
            .collect::<io::Result<Vec<_>>>()
    })?;
    let mut outcomes: Vec<_> = shares.into_iter().flatten().collect();
    outcomes.sort_unstable_by_key(|&(test, _)| test);
    Ok(outcomes)
}

fn supervise<'a>(take: impl Fn() -> Option<&'a str>) -> io::Result<Vec<(&'a str, Outcome)>> {
    let (mut tests, mut outcomes) = (std::iter::from_fn(take).peekable(), Vec::new());
    let program = env::current_exe()?;
    while tests.peek().is_some() {
        let mut command = Command::new(&program);
        command.args(env::args_os().skip(1)).arg("--worker").stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut worker = command.spawn()?;
        let (mut requests, replies) = worker.stdin.take().zip(worker.stdout.take()).expect("both are piped");
        let mut replies = BufReader::new(replies).lines().map_while(Result::ok).filter_map(|line| match &*line {
            PASSED => Some(Outcome::Passed),
            SKIPPED => Some(Outcome::Skipped),
            _ => line.strip_prefix(FAILED).map(|message| Outcome::Failed(message.into())),
        });
        for test in &mut tests {
            let Some(outcome) = writeln!(requests, "{test}").ok().and_then(|()| replies.next()) else {
                outcomes.push((test, Outcome::Failed(format!("crashed or hung ({})", worker.wait()?))));
                break;
            };
            outcomes.push((test, outcome));
        }
        drop(requests);
        worker.wait()?;
    }
    Ok(outcomes)
}
