//! What `--path` costs, beside the answer alone.

use crate::Result;
use crate::process::{End, Run};
use crate::table::{self, geometric_mean, mean_time, peak, quotient, ratio};
use crate::track::{Track, puzzle_file};

pub(crate) fn race(track: &Track) -> Result<()> {
    let options = &track.options;
    let title = format!("The cost of --path: {} inputs", options.size);
    table::heading(&title, &["Work"], &options.columns(), &["Answer", "With --path", "Cost", "Worst", "Memory"]);
    for name in track.puzzles()? {
        let mut pairs = Vec::new();
        for (label, input) in track.inputs(&name)? {
            let alone = track.ours(&[], &puzzle_file(&name), &[], &input)?;
            let with_path = track.ours(&[], &puzzle_file(&name), &["--path"], &input)?;
            if alone[0].end == End::Finished {
                track.check(&input, &with_path, |run| run.output.lines().next() == alone[0].output.lines().next());
            }
            pairs.push((alone, with_path));
            if options.each {
                row(label, &pairs[pairs.len() - 1..]);
            }
        }
        if !pairs.is_empty() {
            row(name, &pairs);
        }
    }
    Ok(())
}

/// Each pair is one input's runs without and with `--path`, on each thread count.
fn row(name: String, pairs: &[(Vec<Run>, Vec<Run>)]) {
    let mut cells = vec![name];
    for count in 0..pairs[0].0.len() {
        let (alone, with_path): (Vec<&Run>, Vec<&Run>) = pairs.iter().map(|(a, b)| (&a[count], &b[count])).unzip();
        let costs: Vec<f64> = with_path.iter().zip(&alone).map(|(with, alone)| quotient(with, alone)).collect();
        let (mean, worst) = (geometric_mean(&costs), costs.iter().copied().fold(0.0, f64::max));
        cells.extend([mean_time(&alone), mean_time(&with_path), ratio(mean), ratio(worst), peak(&with_path)]);
    }
    table::row(&cells);
}
