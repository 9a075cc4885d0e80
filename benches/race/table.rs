//! Markdown tables, printed a row at a time, and the figures in them.

use crate::options::Column;
use crate::process::{End, Run};
use crate::track::Heat;

pub(crate) fn heading(title: &str, first: &[&str], ways: &[Column], for_each_count: &[&str]) {
    let mut columns: Vec<String> = first.iter().map(ToString::to_string).collect();
    for count in ways {
        columns.push(format!("{}, {count}", for_each_count[0]));
        columns.extend(for_each_count[1..].iter().map(ToString::to_string));
    }
    println!("\n### {title}\n");
    row(&columns);
    println!("|---|{}", "--:|".repeat(columns.len() - 1));
}

pub(crate) fn row(cells: &[String]) {
    println!("| {} |", cells.join(" | "));
}

/// Starts a table whose rows come from `comparison`.
pub(crate) fn comparison_heading(title: &str, other_side: &str, columns: &[Column]) {
    heading(title, &["Work", other_side, "Memory"], columns, &["solve", "Ratio", "Worst", "Memory"]);
}

/// Prints the geometric means of some heats' times and ratios, their worst ratio and their greatest peak of memory.
/// Gives the mean ratio for each thread count.
pub(crate) fn comparison(name: &str, heats: &[Heat]) -> Vec<f64> {
    let theirs: Vec<&Run> = heats.iter().map(|heat| &heat.theirs).collect();
    let mut cells = vec![name.to_owned(), mean_time(&theirs), peak(&theirs)];
    let mut means = Vec::new();
    for count in 0..heats[0].ours.len() {
        let ours: Vec<&Run> = heats.iter().map(|heat| &heat.ours[count]).collect();
        let ratios: Vec<f64> = theirs.iter().zip(&ours).map(|(theirs, ours)| quotient(theirs, ours)).collect();
        let worst = ratios.iter().copied().min_by(f64::total_cmp).filter(|_| ratios.len() > 1);
        let mean = geometric_mean(&ratios);
        cells.extend([mean_time(&ours), ratio(mean), worst.map_or(String::new(), ratio), peak(&ours)]);
        means.push(mean);
    }
    row(&cells);
    means
}

/// One time over another, or NaN if either run failed.
pub(crate) fn quotient(above: &Run, below: &Run) -> f64 {
    if has_failed(above) || has_failed(below) { f64::NAN } else { above.seconds / below.seconds }
}

fn has_failed(run: &Run) -> bool {
    matches!(run.end, End::Failed(_))
}

pub(crate) fn geometric_mean(values: &[f64]) -> f64 {
    (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp()
}

/// Several runs as one: their total time, greatest peak and joined output.
pub(crate) fn total<'a>(runs: impl IntoIterator<Item = &'a Run>) -> Run {
    let add = |sum: Run, run: Run| Run {
        end: if run.end == End::Finished || has_failed(&sum) { sum.end } else { run.end },
        seconds: sum.seconds + run.seconds,
        megabytes: sum.megabytes.max(run.megabytes),
        output: sum.output + &run.output,
        digest: 0,
    };
    runs.into_iter().cloned().reduce(add).expect("there is a run")
}

/// The geometric mean. It is a lower bound if a run was stopped.
pub(crate) fn mean_time(runs: &[&Run]) -> String {
    let mean = time(geometric_mean(&runs.iter().map(|run| run.seconds).collect::<Vec<_>>()));
    match total(runs.iter().copied()).end {
        End::Finished => mean,
        End::Stopped => format!("over {mean}"),
        End::Failed(_) => "failed".into(),
    }
}

pub(crate) fn peak(runs: &[&Run]) -> String {
    format!("{:.0} MB", total(runs.iter().copied()).megabytes)
}

pub(crate) fn time(seconds: f64) -> String {
    match seconds {
        ..0.01 => format!("{:.1} ms", seconds * 1e3),
        ..1.0 => format!("{:.0} ms", seconds * 1e3),
        _ => format!("{seconds:.2} s"),
    }
}

pub(crate) fn ratio(ratio: f64) -> String {
    match ratio {
        _ if ratio.is_nan() => "none".into(),
        ..10.0 => format!("{ratio:.2}x"),
        _ => format!("{ratio:.0}x"),
    }
}
