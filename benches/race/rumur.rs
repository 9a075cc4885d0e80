//! Censuses against Rumur, a model checker that turns a description into C: the nearest general tool.

use std::process::Command;
use std::time::Instant;

use crate::Result;
use crate::censuses::{SLIDING_2X5, explore, layers};
use crate::process::{End, Run, prepare};
use crate::table;
use crate::track::{Heat, Track, in_project};

/// A model in `baselines/peers`, and the puzzle and input that have the same states.
const MODELS: &[(&str, &str, &str)] = &[
    ("sliding-2x5", "sliding", SLIDING_2X5),
    ("pocket-cube", "pocket-cube", "\n"),
    ("pancake-10", "pancake", "1 2 3 4 5 6 7 8 9 10\n"),
    ("hanoi-4x11", "hanoi", "4 11\n"),
];

const RUMUR_FLAGS: &str =
    "--threads 1 --deadlock-detection off --counterexample-trace off --pointer-bits 48 --set-capacity 400000000";

/// The C compiler's flags. Without those for inlining, Rumur's search can be several times slower.
const GCC_FLAGS: &str = "-std=c11 -O3 -march=native -mcx16 -fwhole-program -finline-limit=100000 \
    --param inline-unit-growth=100000 --param large-function-growth=100000 --param large-stack-frame-growth=100000";

pub(crate) fn race(track: &Track) -> Result<()> {
    if Command::new("rumur").arg("--version").output().is_err() {
        println!("\nRumur is not installed, so it was not raced.");
        return Ok(());
    }
    table::comparison_heading("Censuses against Rumur", "Rumur, 1 thread", &track.options.columns());
    for (model, puzzle, text) in if track.options.size.is_trial() { &MODELS[..1] } else { MODELS } {
        let input = track.save(&format!("{model}.in"), text)?;
        let started = Instant::now();
        let mut checker = build(track, model)?;
        let building = started.elapsed().as_secs_f64();
        let search = track.time(&mut checker, &input)?;
        let ours = explore(track, puzzle, &input)?;
        if search.end == End::Finished {
            track.check(&input, &ours, |run| Some(layers(run).iter().sum()) == states(&search));
        }
        let whole = Run { seconds: building + search.seconds, ..search.clone() };
        table::comparison(&format!("{model}, Rumur's search alone"), &[Heat { theirs: search, ours: ours.clone() }]);
        table::comparison(&format!("{model}, with its compiling"), &[Heat { theirs: whole, ours }]);
    }
    Ok(())
}

fn build(track: &Track, model: &str) -> Result<Command> {
    let program = track.scratch.join(format!("rumur-{model}"));
    let source = program.with_extension("c");
    let model = in_project(&format!("benches/baselines/peers/{model}.m"));
    prepare(Command::new("rumur").args(RUMUR_FLAGS.split_whitespace()).arg("--output").arg(&source).arg(model))?;
    let mut gcc = Command::new("gcc");
    prepare(gcc.args(GCC_FLAGS.split_whitespace()).arg(&source).arg("-o").arg(&program).arg("-lpthread"))?;
    Ok(Command::new(program))
}

/// The count on Rumur's last line: `N states, M rules fired in Ts.`
fn states(run: &Run) -> Option<u64> {
    run.output.trim_end().lines().next_back()?.split_whitespace().next()?.parse().ok()
}
