//! The bytecode interpreter.

mod predicates;
mod scratch;

use std::fmt;

pub use predicates::skip_copy;
pub use scratch::Scratch;

use crate::bytecode::{Op, Program};
use crate::input::{Unit, splits_pair};
use crate::next_set::bucket_at;
use crate::tiering::Compiled;
use crate::tree::Direction;

/// Why a search ended without an answer.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Abort {
    Interrupted,
    StackOverflow,
}

impl fmt::Display for Abort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Interrupted => "the match was interrupted",
            Self::StackOverflow => "the match needs too much backtracking stack",
        })
    }
}

impl std::error::Error for Abort {}

/// Counts work, in branches taken and code units scanned, to poll the interrupt at a steady rate.
struct Meter<'a> {
    remaining: isize,
    interrupted: &'a dyn Fn() -> bool,
}

impl Meter<'_> {
    const INTERVAL: isize = 1 << 16;

    #[inline(always)]
    fn charge(&mut self, work: usize) -> Result<(), Abort> {
        self.remaining -= work as isize;
        if self.remaining < 0 {
            self.remaining = Self::INTERVAL;
            return poll(self.interrupted);
        }
        Ok(())
    }
}

#[cold]
#[inline(never)]
fn poll(interrupted: &dyn Fn() -> bool) -> Result<(), Abort> {
    if interrupted() { Err(Abort::Interrupted) } else { Ok(()) }
}

pub(crate) fn find<U: Unit>(
    Compiled { search, program, .. }: &Compiled,
    text: &[U],
    from: usize,
    scratch: &mut Scratch,
    interrupted: &dyn Fn() -> bool,
) -> Result<bool, Abort> {
    let Some(mut start) = search.first(text, from) else { return Ok(false) };
    // A failed attempt undoes its own writes, so once is enough.
    scratch.reset(program);
    let mut meter = Meter { remaining: Meter::INTERVAL, interrupted };
    loop {
        if let Some(end) = attempt(program, text, start, scratch, &mut meter)? {
            scratch.registers[..2].copy_from_slice(&[start as u32, end as u32]);
            return Ok(true);
        }
        let Some(next) = search.after(text, start) else { return Ok(false) };
        start = next;
    }
}

/// The end of the match that starts at `position`.
#[inline(always)]
fn attempt<U: Unit>(
    program: &Program,
    text: &[U],
    mut position: usize,
    scratch: &mut Scratch,
    meter: &mut Meter<'_>,
) -> Result<Option<usize>, Abort> {
    let ops = &program.ops[..];
    let (mut pc, mut bound) = (0, 0);
    loop {
        // Leaving this loop is failure.
        'run: loop {
            let here = pc;
            pc += 1;
            match ops[here as usize] {
                Op::Unit(expected) => match text.get(position) {
                    Some(&unit) if unit.into() == u32::from(expected) => position += 1,
                    _ => break,
                },
                Op::EitherUnit(a, b) => match text.get(position) {
                    Some(&unit) if (unit.into() == u32::from(a)) | (unit.into() == u32::from(b)) => position += 1,
                    _ => break,
                },
                Op::Literal { start, length } => {
                    let literal = &program.literals[start as usize..][..length as usize];
                    let Some(units) = text.get(position..position + literal.len()) else { break };
                    if !units.iter().zip(literal).all(|(&unit, &expected)| unit.into() == u32::from(expected)) {
                        break;
                    }
                    position += literal.len();
                }
                Op::Class { class } => match program.classes[class as usize].step(text, position) {
                    Some(end) => position = end,
                    None => break,
                },
                Op::ClassBackward { class } => match program.classes[class as usize].step_back(text, position) {
                    Some(start) => position = start,
                    None => break,
                },
                Op::Peek { class, direction, negated } => {
                    let class = &program.classes[class as usize];
                    let member = match direction {
                        Direction::Forward => class.step(text, position),
                        Direction::Backward => class.step_back(text, position),
                    };
                    if member.is_some() == negated {
                        break;
                    }
                }
                Op::Assert(assertion) => {
                    if !predicates::holds(assertion, text, position) {
                        break;
                    }
                }
                Op::BackReference { group, direction, folding } => {
                    let Some(captured) = scratch.capture(group as usize) else { continue };
                    meter.charge(captured.len())?;
                    match skip_copy(&text[captured], text, position, direction, folding, program.pairs) {
                        Some(far_side) => position = far_side,
                        None => break,
                    }
                }

                Op::Run { class, min, max } => match program.classes[class as usize].run(text, position, min, max) {
                    Ok((shortest, longest)) => {
                        meter.charge(longest - position)?;
                        (bound, position) = (shortest, longest);
                    }
                    Err(scanned) => break meter.charge(scanned)?,
                },
                Op::GiveBack { guard, pairs } => {
                    let guard = &program.guards[guard as usize];
                    while !guard.allows(text, position) || (pairs && splits_pair(text, position)) {
                        if position == bound {
                            break 'run;
                        }
                        position -= 1;
                    }
                    if position > bound {
                        scratch.push(here, position - 1, bound)?;
                    }
                }
                Op::SetBound(count) => bound = count as usize,
                Op::TakeMore { class, guard } => {
                    let (class, guard) = (&program.classes[class as usize], &program.guards[guard as usize]);
                    let take = |position, bound| if bound == 0 { None } else { class.step(text, position) };
                    while !guard.allows(text, position) {
                        let Some(end) = take(position, bound) else { break 'run };
                        (position, bound) = (end, bound - 1);
                        meter.charge(1)?;
                    }
                    if let Some(end) = take(position, bound) {
                        scratch.push(here, end, bound - 1)?;
                    }
                }

                Op::Jump(target) => pc = target,
                Op::Fork { preferred, fallback, guards } => {
                    meter.charge(1)?;
                    let next = bucket_at(text, position);
                    let guards = &program.guards[guards as usize..][..2];
                    pc = match (guards[0].contains(next), guards[1].contains(next)) {
                        (true, true) => scratch.push(fallback, position, 0).map(|()| preferred)?,
                        (true, false) => preferred,
                        (false, true) => fallback,
                        (false, false) => break,
                    };
                }
                Op::Switch { start } => pc = program.switches[start as usize + bucket_at(text, position)],

                Op::Save(register) => scratch.set(register, position as u32)?,
                Op::Overwrite(register) => scratch.registers[register as usize] = position as u32,
                Op::Clear { start, end } => {
                    (start..end).try_for_each(|register| scratch.set(register, Scratch::UNSET))?
                }
                Op::ResetCounter(counter) => scratch.set(counter, 0)?,
                Op::IncrementCounter(counter) => {
                    meter.charge(1)?;
                    scratch.set(counter, scratch.get(counter).saturating_add(1))?;
                }
                Op::JumpIfCounterBelow { counter, limit, target } => {
                    if scratch.get(counter) < limit {
                        pc = target;
                    }
                }
                Op::RequireProgress(start) => {
                    if scratch.get(start) as usize == position {
                        break;
                    }
                }

                // Nothing backtracks into a finished lookaround, so its note needs no undoing.
                Op::EnterLook(note) => {
                    let values = [position as u32, scratch.height() as u32];
                    scratch.registers[note as usize..][..2].copy_from_slice(&values);
                }
                Op::CommitLook(note) => {
                    position = scratch.get(note) as usize;
                    scratch.drop_choices(scratch.get(note + 1) as usize);
                }
                Op::RejectLook(note) => break scratch.drop_choices(scratch.get(note + 1) as usize),
                Op::Accept => return Ok(Some(position)),
            }
        }
        meter.charge(1)?;
        let Some(choice) = scratch.backtrack() else { return Ok(None) };
        (pc, position, bound) = (choice.pc, choice.position as usize, choice.bound as usize);
    }
}
