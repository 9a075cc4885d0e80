//! Cuts a level down to the states that have a successor on a route.

use crate::problem::Result;
use crate::search::expander::Expander;
use crate::search::job::Job;
use crate::search::packed::{shift, unrolled};
use crate::search::parallel::share;

/// The fewest states in one thread's piece of a level.
const PIECE: usize = 1 << 11;

/// How many threads `keep` shares a level of this many words among.
pub(super) fn threads_for(job: &Job, level: usize) -> usize {
    let pieces = level / job.words / job.threshold(PIECE);
    if pieces > 1 { pieces.min(job.threads()) } else { 1 }
}

/// Expands a level, and moves the states that `pick` lists in each batch, in ascending order, to the level's front.
/// Gives the number of words that those states take.
pub(super) fn keep(
    job: &Job,
    level: &mut [u64],
    expander: &mut Expander,
    pick: impl Fn(&Expander, &mut Parents) -> Result<()> + Sync,
) -> Result<usize> {
    let words = job.words;
    let keep_in = |states: &mut [u64], expander: &mut Expander| {
        let (mut done, mut kept, mut parents) = (0, 0, Parents::new());
        while done * words < states.len() {
            job.budget.poll()?;
            let taken = expander.expand(job, &states[done * words..])?;
            pick(expander, &mut parents)?;
            parents.dedup();
            for parent in parents.drain(..) {
                shift(states, words, done + parent, kept);
                kept += 1;
            }
            done += taken;
        }
        Ok(kept * words)
    };
    let threads = threads_for(job, level.len());
    if threads == 1 {
        return keep_in(level, expander);
    }
    let piece = (level.len() / words).div_ceil(threads) * words;
    let mut pieces: Vec<_> = level.chunks_mut(piece).map(|states| (states, 0)).collect();
    share(&mut pieces, |(states, kept), _| {
        let mut expander = Expander::default();
        expander.prepare(job)?;
        *kept = keep_in(states, &mut expander)?;
        Ok(())
    })?;
    let lens: Vec<usize> = pieces.into_iter().map(|(_, kept)| kept).collect();
    Ok(lens.into_iter().enumerate().fold(0, |kept, (nth, len)| {
        level.copy_within(nth * piece..nth * piece + len, kept);
        kept + len
    }))
}

type Parents = smallvec::SmallVec<[usize; 16]>;

/// Runs `keep` for the states that have a successor for which `is_on_route` holds.
pub(super) fn keep_parents_of(
    job: &Job,
    level: &mut [u64],
    expander: &mut Expander,
    is_on_route: impl Fn(&[u64]) -> bool + Sync,
) -> Result<usize> {
    let words = job.words;
    keep(job, level, expander, |batch, parents| {
        let (mut parent, mut from) = (0, 0);
        unrolled!(words, [1, 2], {
            while let Some(offset) = batch.successors()[from * words..].chunks_exact(words).position(&is_on_route) {
                parent = batch.parent(from + offset, parent);
                parents.push(parent);
                from = batch.children(parent).end;
            }
        });
        Ok(())
    })
}
