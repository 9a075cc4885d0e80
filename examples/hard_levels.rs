//! Searches for hard sokoban levels: `cargo run --release --example hard_levels [SEED]`.
//!
//! It changes a level a little, solves it, and keeps the change unless the shortest solution got shorter.

use std::time::Duration;

use puzzle_dsl::{Error, Kind, Options, Puzzle};

const ROUNDS: usize = 5000;
const WIDTH: usize = 8;
const FIRST_LEVEL: &str = "\
########
#@     #
#  $.  #
#      #
#  $.  #
#      #
########";

fn main() -> Result<(), Error> {
    let mut random = fastrand::Rng::with_seed(std::env::args().nth(1).and_then(|seed| seed.parse().ok()).unwrap_or(1));
    let sokoban = Puzzle::builtin("sokoban").expect("it is built in");
    let options = Options::new().routes(false).time_limit(Duration::from_secs(1));

    let (mut hardest, mut most_steps) = (FIRST_LEVEL.to_owned(), 0);
    for round in 1..=ROUNDS {
        let level = changed(&hardest, &mut random);
        let steps = match sokoban.solve_with(&level, &options) {
            Ok(answer) => answer.cost(),
            Err(error) if error.kind() == Kind::Limit => None,
            Err(error) => return Err(error),
        };
        if let Some(steps) = steps.filter(|&steps| steps >= most_steps) {
            if steps > most_steps {
                println!("round {round}: {steps} steps");
            }
            (hardest, most_steps) = (level, steps);
        }
    }

    let answer = sokoban.solve(&hardest)?;
    let moves: Vec<_> = answer.route().expect("only solved levels are kept").moves().collect();
    println!("\n{hardest}\n\n{}", moves.join(" "));
    Ok(())
}

/// Builds or removes a wall, or exchanges two cells.
fn changed(level: &str, random: &mut fastrand::Rng) -> String {
    let mut rows: Vec<Vec<char>> = level.lines().map(|row| row.chars().collect()).collect();
    let [(row, column), (other_row, other_column)] =
        [(); 2].map(|()| (random.usize(1..rows.len() - 1), random.usize(1..WIDTH - 1)));
    let old = rows[row][column];
    rows[row][column] = match old {
        ' ' if random.bool() => '#',
        '#' if random.bool() => ' ',
        _ => std::mem::replace(&mut rows[other_row][other_column], old),
    };
    rows.iter().map(String::from_iter).collect::<Vec<_>>().join("\n")
}
