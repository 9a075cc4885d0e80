//! Embeds the library of puzzles, by listing its folder.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=puzzles");
    let mut names = Vec::new();
    for entry in fs::read_dir("puzzles")? {
        names.extend(entry?.file_name().to_string_lossy().strip_suffix(".puzzle").map(String::from));
    }
    names.sort();

    let mut table = String::new();
    for name in names {
        let text = fs::read_to_string(format!("puzzles/{name}.puzzle"))?;
        let sample = fs::read_to_string(format!("puzzles/{name}/sample.in")).ok();
        writeln!(table, "BuiltIn {{ name: {name:?}, text: {text:?}, sample: {sample:?} }},").unwrap();
    }
    let out = env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR");
    fs::write(Path::new(&out).join("puzzles.rs"), format!("&[{table}]"))
}
