//! Every bad puzzle and bad input under `tests/errors` has its whole report beside it.
//!
//! `NAME.puzzle` is solved with `NAME.in`, `.json` or `.toml`, if there is one, and the options in `NAME.args`; or
//! checked, if that says `check`. With no puzzle, `NAME.args` is the whole command line. `NAME.report` holds the exit
//! status and all that was printed. `BLESS=1 cargo test errors` writes it: read it as a beginner would.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use rayon::prelude::*;

use crate::solve::{Solve, files_under};

fn report_of(case: &Path) -> String {
    let arguments = fs::read_to_string(case.with_extension("args")).unwrap_or_default();
    let files = ["puzzle", "in", "json", "toml"].map(|extension| case.with_extension(extension));
    let names = files.iter().filter(|file| file.exists()).map(|file| file.file_name().unwrap().to_str().unwrap());
    let names = names.collect::<Vec<_>>().join(" ");
    let line = match arguments.trim() {
        "check" => format!("check {names}"),
        options if files[0].exists() => format!("{names} {options}"),
        whole_line => whole_line.to_owned(),
    };
    let ran = Solve::new(&line).within(case.parent().unwrap()).run();
    assert!(!ran.stderr.is_empty() && ran.status != 101, "{}: {}{}", case.display(), ran.stdout, ran.stderr);
    format!("exit {}\n{}{}", ran.status, ran.stdout, ran.stderr)
}

#[test]
fn each_report_is_as_recorded() {
    let files = ["puzzle", "args", "report"].into_iter().flat_map(|extension| files_under("tests/errors", extension));
    let reports: BTreeSet<_> = files.map(|file| file.with_extension("report")).collect();
    let bless = std::env::var_os("BLESS").is_some();
    let differences: Vec<_> = (reports.par_iter())
        .filter_map(|file| {
            let (recorded, actual) = (fs::read_to_string(file).unwrap_or_default(), report_of(file));
            if bless {
                fs::write(file, &actual).unwrap();
            }
            (!bless && recorded != actual)
                .then(|| format!("{}\n--- recorded\n{recorded}--- now\n{actual}", file.display()))
        })
        .collect();
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}
