//! Hands requests to worker processes, and replaces any that dies. A worker is this program with `--worker` added.

use std::io::{self, BufRead, BufReader, Write};
use std::num::NonZeroUsize;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{env, thread};

/// Starts the line with which a worker answers, among whatever else it prints.
const ANSWER: &str = "xtask answer: ";

/// A worker's answer, or how it died.
pub type Reply = Result<String, ExitStatus>;

/// In a worker: answers each request.
pub fn serve(mut answer: impl FnMut(&str) -> io::Result<String>) -> io::Result<()> {
    for request in io::stdin().lines() {
        println!("{ANSWER}{}", answer(&request?)?.replace(['\r', '\n'], " "));
    }
    Ok(())
}

/// The replies, in the order of the requests. By default there is a worker for each core.
pub fn run(requests: &[String], workers: Option<NonZeroUsize>) -> io::Result<Vec<Reply>> {
    let (next, workers) = (AtomicUsize::new(0), workers.map_or_else(thread::available_parallelism, Ok)?);
    let take = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&index| index < requests.len());
    let shares = thread::scope(|scope| {
        let threads: Vec<_> = (0..workers.get()).map(|_| scope.spawn(|| supervise(requests, take))).collect();
        threads
            .into_iter()
            .map(|thread| thread.join().expect("a supervisor does not panic"))
            .collect::<io::Result<Vec<_>>>()
    })?;
    let mut replies: Vec<_> = shares.into_iter().flatten().collect();
    replies.sort_unstable_by_key(|&(index, _)| index);
    Ok(replies.into_iter().map(|(_, reply)| reply).collect())
}

fn supervise(requests: &[String], take: impl Fn() -> Option<usize>) -> io::Result<Vec<(usize, Reply)>> {
    let (mut indices, mut replies) = (std::iter::from_fn(take).peekable(), Vec::new());
    let program = env::current_exe()?;
    while indices.peek().is_some() {
        let mut command = Command::new(&program);
        command.args(env::args_os().skip(1)).arg("--worker").stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut worker = command.spawn()?;
        let (mut input, output) = worker.stdin.take().zip(worker.stdout.take()).expect("both are piped");
        let lines = BufReader::new(output).lines().map_while(Result::ok);
        let mut answers = lines.filter_map(|line| line.strip_prefix(ANSWER).map(String::from));
        for index in &mut indices {
            let Some(answer) = writeln!(input, "{}", requests[index]).ok().and_then(|()| answers.next()) else {
                replies.push((index, Err(worker.wait()?)));
                break;
            };
            replies.push((index, Ok(answer)));
        }
        drop(input);
        worker.wait()?;
    }
    Ok(replies)
}
