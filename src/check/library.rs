//! Everything that is built in, for the manual and the editor. What is not an ordinary function is declared here.

use super::domains::DOMAINS;
use super::folds::FOLDS;
use super::scope::Role;
use super::signatures;
use crate::builtins::{self, Builtin};

/// One signature of something built in.
#[derive(Clone, Debug)]
pub(crate) struct LibraryItem {
    pub name: &'static str,
    pub role: Role,
    /// The section of the manual that lists it.
    #[cfg_attr(not(test), expect(dead_code, reason = "the manual is written by a test"))]
    pub family: &'static str,
    pub signature: String,
    pub docs: &'static str,
    pub example: Example,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Example {
    /// An expression, and what it prints.
    Expression(&'static str, &'static str),
    /// Statements, and how the local `xs` prints after them.
    Statements(&'static str, &'static str),
    /// An expression in the `output` of a puzzle that counts `x` from 0 to 2 with a move `up`, and what it prints.
    Output(&'static str, &'static str),
    /// An input text that the domain reads, and how its value prints.
    Input(&'static str, &'static str),
}

/// The documentation of a procedure, a domain or a name for the solution, which the checker handles itself.
pub(super) struct SpecialForm {
    pub name: &'static str,
    pub signature: &'static str,
    pub docs: &'static str,
    pub example: Example,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Procedure {
    Swap,
    Cycle,
    Push,
    Pop,
}

impl Procedure {
    pub(super) fn named(name: &str) -> Option<Self> {
        [Self::Swap, Self::Cycle, Self::Push, Self::Pop].into_iter().find(|procedure| procedure.entry().name == name)
    }

    pub(super) fn entry(self) -> &'static SpecialForm {
        &PROCEDURES[self as usize]
    }
}

static PROCEDURES: [SpecialForm; 4] = [
    SpecialForm {
        name: "swap",
        signature: "swap(a: place, b: place)",
        docs: "Exchanges the values of two places.",
        example: Example::Statements("let xs = [1, 2, 3]; swap(xs[0], xs[2])", "3 2 1"),
    },
    SpecialForm {
        name: "cycle",
        signature: "cycle(a: place, b: place, …) or cycle(place for … in …)",
        docs: "Moves each place's value to the next place, and the last one's to the first.",
        example: Example::Statements("let xs = [1, 2, 3]; cycle(xs[i] for i in 0..3)", "3 1 2"),
    },
    SpecialForm {
        name: "push",
        signature: "push(xs: list of T, x: T)",
        docs: "Adds an item at the end of a list. If the list is a field and is full, the move is illegal.",
        example: Example::Statements("let xs = [1, 2]; push(xs, 7)", "1 2 7"),
    },
    SpecialForm {
        name: "pop",
        signature: "pop(xs: list of T) -> T",
        docs: "Removes a list's last item and gives it. It can be a statement, a whole right side, or a procedure's \
               argument. The list must not be empty.",
        example: Example::Statements("let xs = [1, 2, 3]; let top = pop(xs); xs[0] = top", "3 2"),
    },
];

pub(super) const TRACE: &str = "trace";

static SOLUTION: [SpecialForm; 4] = [
    SpecialForm {
        name: "cost",
        signature: "cost: int",
        docs: "In a move and in `after`, that move's cost: it starts at 1 and can be assigned. In `output`, the total.",
        example: Example::Output("cost", "2"),
    },
    SpecialForm {
        name: "path",
        signature: "path: array of string",
        docs: "In `output`, the labels of the solution's moves.",
        example: Example::Output("path", "up up"),
    },
    SpecialForm {
        name: "case",
        signature: "case: int",
        docs: "In `output`, the number of the input's case, from 1.",
        example: Example::Output("case", "1"),
    },
    SpecialForm {
        name: TRACE,
        signature: "trace(x: T) -> array of T",
        docs: "In `output`, the value of an expression in each state of the solution, the start included.",
        example: Example::Output("trace(10 * x)", "0 10 20"),
    },
];

/// Every signature of everything that is built in, in the manual's order.
pub(crate) fn library() -> Vec<LibraryItem> {
    let functions = functions().map(|(family, builtin)| LibraryItem {
        name: builtin.name,
        role: Role::Function,
        family,
        signature: signatures::text(builtin),
        docs: builtin.docs,
        example: Example::Expression(builtin.example.0, builtin.example.1),
    });
    let forms: [(_, _, &[SpecialForm]); 3] = [
        ("procedures", Role::Procedure, &PROCEDURES),
        ("solutions", Role::Constant, &SOLUTION),
        ("domains", Role::Domain, DOMAINS),
    ];
    let forms = forms.into_iter().flat_map(|(family, role, members)| {
        members.iter().map(move |&SpecialForm { name, signature, docs, example }| {
            let role = if name == TRACE { Role::Function } else { role };
            LibraryItem { name, role, family, signature: signature.into(), docs, example }
        })
    });
    functions.chain(forms).collect()
}

/// The names of all that can be called.
pub(super) fn function_names() -> impl Iterator<Item = &'static str> {
    functions().map(|(_, builtin)| builtin.name).chain(PROCEDURES.iter().map(|form| form.name)).chain([TRACE])
}

/// Each signature of each built-in function, with its family.
pub(super) fn functions() -> impl Iterator<Item = (&'static str, &'static Builtin)> {
    let others = builtins::FAMILIES.iter().flat_map(|(family, members)| members.iter().map(|member| (*family, member)));
    FOLDS.iter().map(|fold| ("reductions", fold)).chain(others)
}
