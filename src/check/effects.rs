//! What code may read and change, which depends on where it stands. A function has the effects of its body.

use super::{Checker, Outcome};
use crate::problem::{Problem, Span};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effect {
    ChangesState,
    ChangesCost,
    Requires,
    ReadsState,
    ReadsCost,
    ReadsCase,
    /// The code uses `path` or `trace`.
    ReadsSolution,
}

#[derive(Clone, Default)]
pub(super) struct Effects {
    /// The first place of each effect, and the call that leads there if it is in a function.
    places: Vec<(Effect, Span, Option<Span>)>,
    pub from_input: bool,
    pub per_case: bool,
}

impl Effects {
    pub(super) fn note(&mut self, effect: Effect, span: Span) {
        self.add(effect, span, None);
    }

    fn add(&mut self, effect: Effect, span: Span, call: Option<Span>) {
        if self.places.iter().all(|(known, ..)| *known != effect) {
            self.places.push((effect, span, call));
        }
    }

    pub(super) fn add_call(&mut self, body: &Self, call: Span) {
        for (effect, span, _) in &body.places {
            self.add(*effect, *span, Some(call));
        }
        self.from_input |= body.from_input;
        self.per_case |= body.per_case;
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Site {
    /// A `let`, a `param` or an input item.
    Constant,
    Field,
    Setup,
    /// The body of a move or of `after`.
    Move,
    Parameter,
    Label,
    Always,
    Goal,
    Solved,
    Traced,
    Unsolved,
    Draw,
    /// The body of a function that gives a value.
    Function,
}

impl Site {
    fn allows(self, effect: Effect, through_call: bool) -> bool {
        use Effect::{ChangesCost, ChangesState, ReadsCase, ReadsCost, ReadsSolution, ReadsState, Requires};
        match self {
            Self::Constant | Self::Field => false,
            // A procedure that moves use may also scramble the start, and then its cost is dropped.
            Self::Setup if matches!(effect, ReadsCost | ChangesCost) => through_call,
            Self::Setup | Self::Move => !matches!(effect, ReadsCase | ReadsSolution),
            Self::Parameter | Self::Label | Self::Always | Self::Goal | Self::Draw => effect == ReadsState,
            Self::Traced => matches!(effect, ReadsState | ReadsCost | ReadsCase),
            Self::Solved | Self::Function => !matches!(effect, ChangesState | ChangesCost | Requires),
            Self::Unsolved => effect == ReadsCase,
        }
    }

    fn subject(self) -> &'static str {
        match self {
            Self::Constant => "a constant",
            Self::Field => "a field's domain or initial value",
            Self::Setup => "`setup`",
            Self::Move => "a move",
            Self::Parameter => "a move's parameter",
            Self::Label => "a label",
            Self::Always => "`always`",
            Self::Goal => "`goal`",
            Self::Solved => "`output`",
            Self::Traced => "the argument of `trace`",
            Self::Unsolved => "the `else` half of `output`",
            Self::Draw => "`draw`",
            Self::Function => "a function that returns a value",
        }
    }

    fn help(self, effect: Effect) -> &'static str {
        match (self, effect) {
            (Self::Function, Effect::Requires) => "return a bool, and `require` that in the move",
            (Self::Function, _) => "split it in two: a procedure, which returns nothing, may do this",
            (Self::Unsolved, _) => "it is printed when there is no solution, so it sees only constants and `case`",
            (Self::Traced, _) => "it is evaluated in one state at a time",
            (Self::Field, Effect::ReadsState) => "give both fields the same constant, or assign this one in `setup`",
            (_, Effect::ReadsState) => "for a value that follows the state, declare a function: `fn name() = …`",
            (Self::Always | Self::Goal, Effect::ReadsCost) => {
                "the cost so far is no part of a state: keep a count in a field, or compare `cost` in `output`"
            }
            (_, Effect::ReadsCost | Effect::ChangesCost) => {
                "`cost` is a move's own cost in its body and in `after`, and the solution's in `output`"
            }
            _ => "only `output` can",
        }
    }
}

impl Checker<'_> {
    /// Checks the code of one site. Its effects stay in the frame until the next site is checked.
    pub(super) fn at_site<T>(&mut self, site: Site, check: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        self.frame.effects = Effects::default();
        self.bags_are_arrays = matches!(site, Site::Label | Site::Solved | Site::Unsolved | Site::Draw);
        let outcome = check(self);
        self.permit(site).and(outcome)
    }

    /// Fails if the site does not allow the frame's effects.
    pub(super) fn permit(&mut self, site: Site) -> Outcome<()> {
        let forbidden =
            self.frame.effects.places.iter().filter(|(effect, _, call)| !site.allows(*effect, call.is_some()));
        let Some(&(effect, span, call)) = forbidden.min_by_key(|(effect, ..)| *effect as u8) else { return Ok(()) };
        let (action, label) = match effect {
            Effect::ChangesState => ("change the state", "a field is changed here"),
            Effect::ChangesCost => ("change `cost`", "it is changed here"),
            Effect::Requires => ("use `require`", "it is used here"),
            Effect::ReadsState => ("read the state", "this is a field"),
            Effect::ReadsCost => ("read `cost`", "it is read here"),
            Effect::ReadsCase => ("read `case`", "it is read here"),
            Effect::ReadsSolution => ("use `path` or `trace`", "this needs a whole solution"),
        };
        let mut problem = Problem::puzzle(format!("{} cannot {action}", site.subject()));
        if let Some(call) = call {
            problem = problem.at(call, "this call does");
        }
        self.fail(problem.at(span, label).help(site.help(effect)))
    }
}
