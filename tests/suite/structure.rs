//! The shape of `src/`: imports point one way, and type names are few.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

/// A folder imports only from those before it.
const PIPELINE: &str =
    "problem limits bitmap syntax value builtins check eval input search compile analyse solver report api lsp cli";

/// Each Rust file's path within `src/`, and its text.
fn sources(folder: &Path) -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let entries = fs::read_dir(root.join(folder)).unwrap().map(|entry| folder.join(entry.unwrap().file_name()));
    let read = |path: PathBuf| match path.extension() {
        Some(extension) if extension == "rs" => vec![(path.clone(), fs::read_to_string(root.join(path)).unwrap())],
        Some(_) => vec![],
        None => sources(&path),
    };
    entries.flat_map(read).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}

/// The top-level modules that each folder's code names, its tests aside.
fn imports() -> Vec<(String, String, PathBuf)> {
    let mut found = vec![];
    for (path, text) in sources(Path::new("")).iter().filter(|(path, _)| !path.to_string_lossy().contains("tests")) {
        let folder = words(path.to_str().unwrap()).next().unwrap();
        for rest in text.split("mod tests {").next().unwrap().split("crate::").skip(1) {
            let list = rest.strip_prefix('{').and_then(|rest| rest.split('}').next());
            let names = list.map_or_else(|| words(rest).take(1).collect(), |list| words(list).collect::<Vec<_>>());
            let modules = names.into_iter().filter(|name| *name != folder && words(PIPELINE).any(|it| it == *name));
            found.extend(modules.map(|module| (folder.to_owned(), module.to_owned(), path.clone())));
        }
    }
    found
}

#[test]
fn imports_point_one_way() {
    let place = |folder: &str| words(PIPELINE).position(|it| it == folder);
    let mut imports = imports();
    assert!(imports.len() > 500);
    imports.retain(|(from, to, _)| place(from).is_some() && place(from) < place(to));
    assert_eq!(imports, []);
}

/// `limits` has what concerns the process as a whole: its ulimits, and threads that may be refused.
#[test]
fn the_command_line_is_a_client_of_the_library() {
    let mut imports = imports();
    imports.retain(|(from, to, _)| from == "cli" && !["api", "report", "lsp", "limits"].contains(&&**to));
    assert_eq!(imports, []);
}

#[test]
fn no_type_name_stands_more_than_three_times() {
    let (sources, mut counts) = (sources(Path::new("")), BTreeMap::<&str, usize>::new());
    for line in sources.iter().flat_map(|(_, text)| text.lines()).filter(|line| !line.starts_with([' ', '/'])) {
        let mut words = words(line).skip_while(|word| ["pub", "crate", "super"].contains(word));
        if words.next().is_some_and(|word| ["struct", "enum", "trait", "type"].contains(&word)) {
            *counts.entry(words.next().unwrap()).or_default() += 1;
        }
    }
    assert!(counts.len() > 300);
    counts.retain(|_, count| *count > 3);
    assert_eq!(counts, BTreeMap::new());
}
