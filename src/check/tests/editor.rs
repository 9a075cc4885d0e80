//! The index of names.

use crate::check::{Role, Target, index};
use crate::syntax::parse;

#[test]
fn each_use_leads_to_its_definition_despite_errors() {
    let text =
        "state { at = (0, 0) }\nfn far(p) = abs(p[0]) > oops\nmove go(d in Dir) { let to = at + d; require far(to) }";
    let index = index(&parse(text).unwrap());
    assert_eq!(index.problems.len(), 1);
    let uses: Vec<_> = (index.references.iter())
        .map(|(span, target)| match *target {
            Target::Defined(position) => (&text[span.start..span.end], index.definitions[position].detail.as_str()),
            Target::Builtin(name) => (name, "built in"),
        })
        .collect();
    let (at, far, p, d, to) = (
        ("at", "at: (int, int)"),
        ("far", "fn far(p)"),
        ("p", "p: (int, int)"),
        ("d", "d: Dir"),
        ("to", "to: (int, int)"),
    );
    let dir = ("Dir", "enum Dir { up, right, down, left }");
    assert_eq!(uses, [at, far, p, ("abs", "built in"), p, ("go", "move go(d)"), d, dir, to, at, d, far, to]);

    let local = index.definitions.iter().find(|definition| definition.kind == Role::Local).unwrap();
    assert_eq!(&text[local.scope.start..local.scope.end], "to = at + d; require far(to) }");
}
