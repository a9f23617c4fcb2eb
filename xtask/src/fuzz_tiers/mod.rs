//! The differential fuzzer of the tiers. Programs run in worker processes, so that a crash is a find like any other.

mod generator;
mod node;
mod shrink;
mod templates;
mod trial;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{fs, io};

use trial::{AGREE, DEOPTIMIZED, OPTIMIZED, Trials};

use crate::pool::{self, Reply};

/// Shrinking is slow, and many finds are usually one fault.
const MAX_SHRUNK: usize = 3;

#[derive(clap::Args)]
pub struct Arguments {
    /// How many programs to run
    #[arg(long, value_name = "N", default_value = "1000")]
    count: u64,
    /// The seed of the first. The others follow on from it
    #[arg(long, value_name = "SEED", default_value = "0")]
    first: u64,
    /// Run each program under every stress switch, rather than under one of them in turn
    #[arg(long)]
    every_switch: bool,
    /// Compare the interpreter with this Node.js, if it is installed
    #[arg(long, value_name = "PROGRAM", default_value = "node")]
    node: PathBuf,
    /// How many of the programs to compare with Node.js
    #[arg(long, value_name = "N", default_value = "200")]
    node_count: u64,
    /// Where to write what is found
    #[arg(long, value_name = "DIRECTORY", default_value = "target/fuzz-tiers")]
    finds: PathBuf,
    /// How many programs to run at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Run the programs that standard input names: each is a seed, and perhaps a file to run in place of its program
    #[arg(long, hide = true)]
    worker: bool,
}

fn complaint(reply: &Reply) -> Option<String> {
    match reply {
        Ok(answer) => (!answer.starts_with(AGREE)).then(|| answer.clone()),
        Err(status) => Some(format!("crashed ({status})")),
    }
}

/// Writes the smallest form of a program that `fails` can be brought to accept.
fn keep_shrunk(seed: u64, path: &Path, mut fails: impl FnMut(&str) -> io::Result<bool>) -> io::Result<()> {
    let smallest = shrink::shrink(&generator::program(seed), |source| {
        fs::write(path, source)?;
        fails(source)
    })?;
    println!("    shrunk to {} lines in {}", smallest.lines().count(), path.display());
    fs::write(path, smallest)
}

pub fn run(arguments: &Arguments) -> io::Result<ExitCode> {
    let trials = Trials::new(arguments.every_switch);
    if arguments.worker {
        return pool::serve(|request| {
            let (seed, file) = request.split_once(' ').map_or((request, None), |(seed, file)| (seed, Some(file)));
            let seed = seed.parse().map_err(io::Error::other)?;
            Ok(trials.compare(seed, &file.map_or_else(|| Ok(generator::program(seed)), fs::read_to_string)?))
        })
        .map(|()| ExitCode::SUCCESS);
    }
    let seeds = arguments.first..arguments.first + arguments.count;
    let replies = pool::run(&seeds.clone().map(|seed| seed.to_string()).collect::<Vec<_>>(), arguments.jobs)?;
    let path_for = |seed| fs::create_dir_all(&arguments.finds).map(|()| arguments.finds.join(format!("{seed}.js")));

    let mut finds = 0;
    for (seed, found) in seeds.clone().zip(&replies).filter_map(|(seed, reply)| Some((seed, complaint(reply)?))) {
        println!("seed {seed}: {found}");
        finds += 1;
        if finds <= MAX_SHRUNK {
            let path = path_for(seed)?;
            let request = [format!("{seed} {}", path.display())];
            keep_shrunk(seed, &path, |_| {
                Ok(complaint(&pool::run(&request, Some(NonZeroUsize::MIN))?[0]).as_ref() == Some(&found))
            })?;
        }
    }
    let having = |mark| replies.iter().flatten().filter(|answer| answer.contains(mark)).count();
    let (count, optimized, deoptimized) = (arguments.count, having(OPTIMIZED), having(DEOPTIMIZED));
    println!("{count} programs: {optimized} ran optimized code, {deoptimized} deoptimized, {finds} differ or crash");

    if let Some(mut node) = node::Node::start(&arguments.node)? {
        let mut differs = |source: &str| io::Result::Ok(Some(node.output_of(source)?) != trials.interpret(source));
        let (seeds, earlier) = (seeds.take(arguments.node_count as usize), finds);
        for seed in seeds.clone() {
            if differs(&generator::program(seed))? {
                println!("seed {seed}: the interpreter differs from Node.js");
                finds += 1;
                if finds <= MAX_SHRUNK {
                    keep_shrunk(seed, &path_for(seed)?, |source| {
                        Ok(trials.interpret(source).is_some() && differs(source)?)
                    })?;
                }
            }
        }
        println!("{} programs beside Node.js: {} differ", seeds.count(), finds - earlier);
    }
    Ok(if finds == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
