use super::*;

fn checked(text: &str) -> Checked {
    check(&crate::syntax::parse(text).expect("it parses"))
}

#[test]
fn the_library_has_no_problems() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/puzzles")).unwrap();
    for path in files.map(|file| file.unwrap().path()).filter(|path| path.is_file()) {
        assert_eq!(checked(&std::fs::read_to_string(&path).unwrap()).problems, [], "{}", path.display());
    }
}

#[test]
fn conformance_tmp() {
    let table: toml::Table = std::fs::read_to_string("/work/shared/conformance.toml").unwrap().parse().unwrap();
    for case in table["case"].as_array().unwrap() {
        let c = checked(case["puzzle"].as_str().unwrap());
        let exit = case.get("exit").and_then(|e| e.as_integer());
        if exit == Some(3) || !c.problems.is_empty() {
            println!("{} {exit:?} {:?}", case["name"], c.problems.iter().map(|p| &p.message).collect::<Vec<_>>());
        }
        assert!(!format!("{:?}", c.program).contains("Unknown"));
    }
}
