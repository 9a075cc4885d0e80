//! The tiny programs of `tests/conformance.toml`, under every method.

use rayon::prelude::*;
use serde::Deserialize;

use crate::solve::Solve;

#[derive(Deserialize)]
struct Suite {
    case: Vec<Case>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    name: String,
    puzzle: String,
    #[serde(default)]
    args: Vec<String>,
    #[serde(default)]
    input: String,
    output: Option<String>,
    #[serde(default)]
    exit: i32,
}

#[test]
fn every_case_passes_under_every_method() {
    let suite: Suite = toml::from_str(include_str!("../conformance.toml")).unwrap();
    let methods = ["auto", "bfs", "bidirectional", "guided", "reference"];
    let runs = suite.case.par_iter().flat_map_iter(|case| methods.map(|method| (case, method)));
    let failures: Vec<_> = runs
        .filter_map(|(case, method)| {
            let solve = Solve::puzzle(&case.puzzle).arg("--method").arg(method).stdin(&case.input);
            let ran = case.args.iter().fold(solve, Solve::arg).run();
            let passed = ran.status == case.exit && case.output.as_ref().is_none_or(|output| *output == ran.stdout);
            (!passed)
                .then(|| format!("{} under {method}: exit {}\n{}{}", case.name, ran.status, ran.stdout, ran.stderr))
        })
        .collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
