//! The runs of `tests/faults.toml`, whose header gives their form.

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
    #[serde(default)]
    command: String,
    puzzle: Option<String>,
    builtin: Option<String>,
    #[serde(default)]
    input: String,
    #[serde(default)]
    args: Vec<String>,
    output: Option<String>,
    exit: Option<Codes>,
    says: Option<String>,
    megabytes: Option<u64>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Codes {
    One(i32),
    Any(Vec<i32>),
}

impl Case {
    fn fault(&self) -> Option<String> {
        let solve = Solve::new(&self.command).file("test.puzzle", self.puzzle.as_deref().unwrap_or_default());
        let solve = solve.arg(self.builtin.as_deref().unwrap_or("test.puzzle")).arg("test.in");
        let mut solve = self.args.iter().fold(solve.file("test.in", &self.input), Solve::arg);
        let peak = self.megabytes.map_or(0, |_| peak_megabytes(&mut solve));
        let ran = solve.run();
        let exits_well = match &self.exit {
            None => ran.status == 0,
            Some(Codes::One(code)) => ran.status == *code,
            Some(Codes::Any(codes)) => codes.contains(&ran.status),
        };
        let passed = exits_well
            && self.output.as_ref().is_none_or(|output| *output == ran.stdout)
            && self.says.as_ref().is_none_or(|part| ran.stdout.contains(part) || ran.stderr.contains(part))
            && self.megabytes.is_none_or(|most| peak <= most);
        (!passed).then(|| format!("{}: exit {}, {peak} MB\n{}{}", self.name, ran.status, ran.stdout, ran.stderr))
    }
}

/// The peak resident size of a run that prints little, or 0 off Linux. `wait4` would report at least this process's own.
fn peak_megabytes(solve: &mut Solve) -> u64 {
    let (mut child, mut peak) = (solve.spawn(), 0);
    while child.try_wait().unwrap().is_none() {
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let kilobytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
        peak = kilobytes.map_or(peak, |kilobytes| kilobytes.trim().parse::<u64>().unwrap() >> 10);
        std::thread::sleep(std::time::Duration::from_micros(500));
    }
    peak
}

#[test]
fn no_fault_has_come_back() {
    let suite: Suite = toml::from_str(include_str!("../faults.toml")).unwrap();
    let faults: Vec<_> = suite.case.par_iter().filter_map(Case::fault).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
