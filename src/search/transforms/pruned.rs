//! A space without the dead states, which are known by certain bits.

use crate::problem::Result;
use crate::search::packed::{nth, unrolled};
use crate::search::{Shape, Space, Successors};

pub(crate) struct Pruned<'a> {
    pub space: &'a dyn Space,
    /// A mask of the bits that make a successor dead. Empty if there are none.
    pub dead: &'a [u64],
}

impl Space for Pruned<'_> {
    fn shape(&self) -> &Shape {
        self.space.shape()
    }

    fn expand(&self, states: &[u64], out: &mut Successors) -> Result<usize> {
        let (first, words) = (out.len, self.dead.len());
        let expanded = self.space.expand(states, out)?;
        if self.dead.iter().all(|&word| word == 0) {
            return Ok(expanded);
        }
        let is_weighted = self.shape().uniform_cost().is_none();
        // Few successors are dead, so the runs between them are moved whole.
        let (mut from, mut dropped, mut parent) = (first, 0, 0);
        while from < out.len {
            let live = unrolled!(words, {
                let dead = &self.dead[..words];
                let is_live = |&at: &usize| {
                    nth(&out.states, words, at).iter().zip(dead).fold(0, |bits, (word, dead)| bits | word & dead) == 0
                };
                (from..out.len).take_while(is_live).count()
            });
            out.states.copy_within(from * words..(from + live) * words, (from - dropped) * words);
            if is_weighted {
                out.costs.copy_within(from..from + live, from - dropped);
            }
            from += live;
            while parent < expanded && out.ends[parent] as usize <= from {
                out.ends[parent] -= dropped as u32;
                parent += 1;
            }
            dropped += usize::from(from < out.len);
            from += 1;
        }
        out.ends[parent..expanded].iter_mut().for_each(|end| *end -= dropped as u32);
        out.len -= dropped;
        Ok(expanded)
    }

    fn find_goal(&self, states: &[u64]) -> Result<Option<usize>> {
        self.space.find_goal(states)
    }
}
