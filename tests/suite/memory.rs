//! On random large puzzles, `auto` must answer within any memory that is enough for `bfs`.
//!
//! The limit is on the whole process, so unlike the other agreement tests this one runs the binary.

#[path = "../../src/agreement/dice.rs"]
mod dice;
#[allow(dead_code, reason = "only the other agreement tests cut puzzles down")]
#[path = "../../src/agreement/grammar.rs"]
mod grammar;

use dice::{Dice, seeds};
use grammar::Grammar;

use crate::solve::Solve;

/// Two runs of one search differ in their resident size by less than this.
const NOISE_MEGABYTES: u32 = 4;

#[test]
fn auto_fits_wherever_bfs_does() {
    for seed in seeds(24) {
        let puzzle = Grammar::named("large").derive(seed, &mut Dice::new(seed)).text;
        let run = |method, megabytes: u32| {
            let solve = Solve::puzzle(puzzle.trim_end().trim_end_matches('-'));
            solve.args(&format!("--method {method} --memory {megabytes}M --threads 1")).run()
        };
        let mut runs = [24, 36, 54, 80, 120, 180].into_iter().map(|megabytes| (megabytes, run("bfs", megabytes)));
        let (megabytes, plain) = runs.find(|(_, ran)| ran.status != 5).expect("the puzzle is not that large");
        assert_eq!(plain.status, 0, "{puzzle}\n{}", plain.stderr);
        let auto = run("auto", megabytes + NOISE_MEGABYTES);
        assert_eq!(auto.stdout, plain.stdout, "seed {seed}, within {megabytes} MB:\n{puzzle}\n{}", auto.stderr);
    }
}
