//! Many small solves in one process: their cost beside the same cases in one input, and the memory after each round.

use std::time::{Duration, Instant};

use puzzle_dsl::{Error, Options, Puzzle};
use sysinfo::{ProcessesToUpdate, System};

const CASES: u32 = 10_000;
const ROUNDS: usize = 5;

fn main() -> Result<(), Error> {
    let knight = Puzzle::builtin("knight").expect("it is built in");
    let options = Options::new().routes(false).threads(1);
    let mut random = fastrand::Rng::with_seed(1);
    let mut square = || format!("{} {}", random.u8(..8), random.u8(..8));
    let cases: Vec<_> = (0..CASES).map(|_| format!("8 {} {}\n", square(), square())).collect();
    let inputs: Vec<_> = cases.iter().map(|case| format!("1\n{case}")).collect();
    let one_input = format!("{CASES}\n{}", cases.concat());

    println!("round  a call each  in one input  memory");
    for round in 1..=ROUNDS {
        let (apart, time_apart) = timed(|costs| {
            inputs
                .iter()
                .try_for_each(|input| knight.solve_with(input, &options).map(|answer| costs.push(answer.cost())))
        })?;
        let (together, time_together) = timed(|costs| {
            knight.solve_each(&one_input, &options, |answer| {
                costs.push(answer.cost());
                Ok(())
            })
        })?;
        assert_eq!(apart, together);
        println!("{round:>5}  {time_apart:>11.1?}  {time_together:>12.1?}  {} KB", resident_bytes() >> 10);
    }
    Ok(())
}

type Costs = Vec<Option<u64>>;

/// The costs that `solve` finds, and its time for one case.
fn timed(solve: impl FnOnce(&mut Costs) -> Result<(), Error>) -> Result<(Costs, Duration), Error> {
    let (mut costs, started) = (Vec::new(), Instant::now());
    solve(&mut costs)?;
    Ok((costs, started.elapsed() / CASES))
}

fn resident_bytes() -> u64 {
    let (mut system, pid) = (System::new().unwrap(), sysinfo::get_current_pid().unwrap());
    system.refresh_processes(ProcessesToUpdate::Some(&[pid]), false);
    system.process(pid).unwrap().memory()
}
