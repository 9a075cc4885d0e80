//! Keeps the states of a level that have a wanted successor.

use rayon::prelude::*;

use crate::problem::Result;
use crate::search::expander::Expander;
use crate::search::job::Job;
use crate::search::packed::{shift, unrolled};

/// The states in one thread's piece of a level.
const PIECE: usize = 1 << 13;

/// Expands a level, and moves the states that `pick` lists in each batch, in ascending order, to the level's front.
/// Says how many words they take.
pub fn keep(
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
    let piece = job.threshold(PIECE) * words;
    if job.threads() == 1 || level.len() < 4 * piece {
        return keep_in(level, expander);
    }
    let in_piece = |expander: &mut Expander, states| expander.prepare(job).and_then(|()| keep_in(states, expander));
    let lens: Vec<usize> = level.par_chunks_mut(piece).map_init(Expander::default, in_piece).collect::<Result<_>>()?;
    Ok(lens.into_iter().enumerate().fold(0, |kept, (nth, len)| {
        level.copy_within(nth * piece..nth * piece + len, kept);
        kept + len
    }))
}

type Parents = smallvec::SmallVec<[usize; 16]>;

#[inline(always)]
pub fn pick_parents(batch: &Expander, words: usize, parents: &mut Parents, wanted: impl Fn(&[u64]) -> bool) {
    let mut parent = 0;
    unrolled!(
        words,
        for (position, _) in batch.successors().chunks_exact(words).enumerate().filter(|(_, state)| wanted(state)) {
            parent = batch.parent(position, parent);
            parents.push(parent);
        },
        1,
        2
    );
}
