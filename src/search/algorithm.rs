//! The search algorithms by name, and a cache that keeps each one's buffers between tasks.

use super::astar::AStar;
use super::bfs::Bfs;
use super::dijkstra::Dijkstra;
use super::transforms::SparseSets;
use super::{Search, Task, Want, find_or_push};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Algorithm {
    /// BFS needs equal costs. It turns bidirectional once the task has a backward side.
    Bfs,
    Dijkstra,
    /// A* needs equal costs, moves that can't fail, and a task with heuristics.
    AStar,
}

impl Algorithm {
    /// The plain forward search, which suits every task.
    pub(crate) fn forward(task: &Task) -> Self {
        match task.forward.shape().uniform_cost() {
            // If all moves are free, a route of any length is a cheapest one, and BFS would stop too soon.
            Some(cost) if cost > 0 || task.options.want != Want::CheapestRoutes => Self::Bfs,
            _ => Self::Dijkstra,
        }
    }

    fn search(self) -> Box<dyn Search> {
        match self {
            Self::Bfs => Box::<SparseSets<Bfs>>::default(),
            Self::Dijkstra => Box::<SparseSets<Dijkstra>>::default(),
            Self::AStar => Box::<SparseSets<AStar>>::default(),
        }
    }
}

/// One search of each algorithm, made when it is first needed.
#[derive(Default)]
pub(crate) struct Searches(Vec<(Algorithm, Box<dyn Search>)>);

impl Searches {
    pub(crate) fn get(&mut self, algorithm: Algorithm) -> &mut dyn Search {
        let position = find_or_push(&mut self.0, |entry| entry.0 == algorithm, || (algorithm, algorithm.search()));
        &mut *self.0[position].1
    }

    /// Drops an algorithm's search, to free its memory.
    pub(crate) fn free(&mut self, algorithm: Algorithm) {
        self.0.retain(|entry| entry.0 != algorithm);
    }
}
