//! The shape of `compile/`, and that grounding is deterministic.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::builtins::FAMILIES;
use crate::{Case, Input, Options, Puzzle};

fn sources(folder: &Path, found: &mut Vec<(PathBuf, String)>) {
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            sources(&path, found);
        } else if !path.ends_with("tests.rs") {
            found.push((path.with_extension(""), std::fs::read_to_string(&path).unwrap()));
        }
    }
}

/// Each name that a file imports, with the module that it is taken from, as a path.
fn imports(root: &Path, file: &Path, text: &str) -> Vec<(PathBuf, String)> {
    let own = if file.ends_with("mod") { file.parent().unwrap() } else { file };
    let uses =
        text.split(";\n").filter_map(|item| item.rsplit_once("\nuse ").map(|it| it.1).or(item.strip_prefix("use ")));
    let resolve = |import: &str| {
        let (path, names) = import.rsplit_once("::")?;
        let step = |module: PathBuf, part: &str| match part {
            "crate" => root.to_owned(),
            "super" => module.parent().unwrap().to_owned(),
            "self" => module,
            _ => module.join(part),
        };
        let module = path.split("::").fold(own.to_owned(), step);
        Some(names.split(['{', '}', ',']).map(|name| (module.clone(), name.trim().to_owned())).collect::<Vec<_>>())
    };
    uses.filter_map(resolve).flatten().filter(|(_, name)| !name.is_empty()).collect()
}

#[test]
fn no_two_files_import_each_other() {
    let (root, mut files, mut edges) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), vec![], BTreeSet::new());
    sources(&root.join("compile"), &mut files);
    let declares = |text: &str, name: &str| {
        let words =
            text.lines().filter(|line| !line.starts_with([' ', '/'])).map(|line| line.split([' ', '<', '(', ':']));
        let kinds = ["struct", "enum", "fn", "const", "type", "trait"];
        words.into_iter().any(|words| words.skip_while(|word| !kinds.contains(word)).nth(1) == Some(name))
    };
    for (file, text) in &files {
        for (module, name) in imports(&root, file, text) {
            let homes = files.iter().filter(|(other, text)| other.starts_with(&module) && declares(text, &name));
            edges.extend(homes.map(|(other, _)| (file, other)).filter(|(file, other)| file != other));
        }
    }
    let mutual: Vec<_> = edges.iter().filter(|&&(from, to)| edges.contains(&(to, from))).collect();
    assert!(mutual.is_empty(), "{mutual:#?}");
    // The scan must see through each visibility, and through a folder's re-exports.
    for (from, to) in [
        ("ir/nested", "ir/column"),
        ("ir/rewrite", "ir/graph"),
        ("engine/table", "model/outline"),
        ("backend/keyed", "backend/dispatch"),
    ] {
        assert!(edges.iter().any(|edge| edge.0.ends_with(from) && edge.1.ends_with(to)), "{from} imports {to}");
    }
}

/// The specialiser finds a built-in's native code by its name, so renaming the built-in would silently lose that code.
#[test]
fn every_name_with_native_code_is_a_built_in() {
    let source = include_str!("ground/specialise/builtin.rs");
    let strings = source.lines().flat_map(|line| line.split('"').skip(1).step_by(2));
    let names: BTreeSet<&str> = strings.filter(|string| !string.contains(' ')).collect();
    let builtins: BTreeSet<&str> = FAMILIES.iter().flat_map(|family| family.1).map(|builtin| builtin.name).collect();
    assert!(
        names.contains("flood") && names.is_subset(&builtins),
        "{:?}",
        names.difference(&builtins).collect::<Vec<_>>()
    );
}

#[test]
fn a_case_always_gives_the_same_model() {
    for name in Puzzle::builtin_names() {
        let input = Input::open(format!("{}/puzzles/{name}/sample.in", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let describe = || {
            let mut models = vec![];
            let note = |case: &mut Case| case.describe().map(|model| models.push(model.text));
            Puzzle::builtin(name).unwrap().each_case(&input, &Options::new(), note).unwrap();
            models
        };
        assert_eq!(describe(), describe(), "{name}");
    }
}
