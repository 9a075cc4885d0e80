//! The library's puzzles against their baselines, on generated inputs.

use crate::Result;
use crate::options::Size;
use crate::table::{self, geometric_mean, ratio};
use crate::track::{Heat, Track};

/// Peak memory is compared with the C++'s after taking off this much, for the larger program and its threads.
const SPARE_MEGABYTES: f64 = 32.0;

/// Puzzles that are shown but left out of the means: the C++ for jugs and river rests on a proof about that one
/// puzzle, and the others have too few states for the size.
fn is_only_reported(name: &str, size: Size) -> bool {
    match size {
        Size::Sample | Size::Small => false,
        Size::Medium => matches!(name, "jugs" | "river" | "eight"),
        Size::Large => matches!(name, "jugs" | "river" | "eight" | "rush-hour" | "pocket-cube"),
    }
}

struct Score {
    name: String,
    /// The mean ratio for each thread count.
    ratios: Vec<f64>,
    heats: Vec<Heat>,
}

pub(crate) fn race(track: &Track) -> Result<()> {
    let options = &track.options;
    let names = track.puzzles()?;
    let title = format!("Puzzles: {} inputs", options.size);
    table::comparison_heading(&title, "C++", &options.columns());
    let mut scores = Vec::new();
    for name in names {
        let mut heats = Vec::new();
        for (label, input) in track.inputs(&name)? {
            heats.push(track.heat(&name, &name, &input)?);
            if options.each {
                table::comparison(&label, &heats[heats.len() - 1..]);
            }
        }
        if heats.is_empty() {
            continue;
        }
        if is_only_reported(&name, options.size) {
            table::comparison(&format!("{name} (not in the mean)"), &heats);
        } else {
            scores.push(Score { ratios: table::comparison(&name, &heats), name, heats });
        }
    }
    println!();
    for (count, column) in options.columns().iter().enumerate() {
        if let Some(summary) = summary(&scores, count) {
            println!("- With {column}: {summary}");
        }
    }
    Ok(())
}

fn summary(scores: &[Score], count: usize) -> Option<String> {
    let mean = geometric_mean(&scores.iter().map(|score| score.ratios[count]).collect::<Vec<_>>());
    let slowest = scores.iter().min_by(|a, b| a.ratios[count].total_cmp(&b.ratios[count]))?;
    let memory = |heat: &Heat| (heat.ours[count].megabytes - SPARE_MEGABYTES).max(0.0) / heat.theirs.megabytes;
    let memories = scores.iter().flat_map(|score| score.heats.iter().map(move |heat| (memory(heat), &score.name)));
    let (most, largest) = memories.max_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(format!(
        "geometric mean {} over {} puzzles; worst {} ({}); \
         memory at most {} the C++'s plus {SPARE_MEGABYTES} MB ({largest}).",
        ratio(mean),
        scores.len(),
        ratio(slowest.ratios[count]),
        slowest.name,
        ratio(most),
    ))
}
