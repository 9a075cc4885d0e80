//! A game in progress, apart from how it is shown.

use std::ops::ControlFlow::{Break, Continue};

use super::direction::Direction;
use crate::eval::frame_diff::FrameDiff;
use crate::eval::{Choice, Outcome, State};
use crate::limits::PLAYED_CHOICES;
use crate::problem::{Count, Kind, Problem, Result};
use crate::report::Rules;
use crate::solver::{Job, Solver};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Command {
    Go(Direction),
    Next,
    Previous,
    /// Makes the move that is chosen.
    Make,
    /// Makes the move at this place in the list.
    MakeNumber(usize),
    Undo,
    Restart,
    NextStart,
    Hint,
    Cancel,
    Redraw,
    Quit,
}

pub(crate) struct Game<'a> {
    rules: Rules<'a>,
    pub starts: Vec<State>,
    pub start: usize,
    /// The start, and the position after each move.
    history: Vec<Position>,
    pub menu: Menu,
    pub chosen: usize,
    pub diff: FrameDiff<'a>,
    pub message: String,
    /// The rest of the last hint's solution, backwards, for as long as the player follows it; and its total cost.
    plan: Option<(Vec<Choice>, u64)>,
}

#[derive(Clone)]
pub(crate) struct Position {
    state: State,
    pub moves: usize,
    pub cost: u64,
    pub is_goal: bool,
}

/// What can be done in a position.
#[derive(Default)]
pub(crate) struct Menu {
    pub legal: Vec<Offer>,
    /// There are more legal moves than are listed.
    pub is_cut: bool,
    /// For each direction, a move that it would be if a rule allowed it.
    barred: [Option<Choice>; 4],
}

pub(crate) struct Offer {
    choice: Choice,
    pub label: String,
    pub direction: Option<Direction>,
    /// The move's cost, or `None` if it fails.
    pub cost: Option<u64>,
}

impl<'a> Game<'a> {
    pub(crate) fn new(job: &Job, rules: Rules<'a>) -> Result<Self> {
        let (starts, _) = job.first_starts(PLAYED_CHOICES)?;
        if starts.is_empty() {
            let problem = Problem::input("there is no legal start to play from");
            return Err(problem.help("solve it with `--why` to see which rule rejects the start"));
        }
        let (history, menu, message) = Default::default();
        let diff = FrameDiff::new(rules.program);
        let mut game = Self { rules, starts, start: 0, history, menu, chosen: 0, diff, message, plan: None };
        game.begin(job, 0)?;
        Ok(game)
    }

    pub(crate) fn position(&self) -> &Position {
        self.history.last().expect("the start is never undone")
    }

    /// A limit or a cancellation is only a message. An error in the puzzle ends the game.
    pub(crate) fn obey(&mut self, command: Command, solver: &mut Solver, job: &Job) -> Result<()> {
        match self.run(command, solver, job) {
            Err(problem) if problem.stops_the_run() => {
                let progress = job.budget.progress();
                let cause = if problem.kind == Kind::Interrupted { "cancelled" } else { &problem.message };
                let proved = (progress.cost > 0).then(|| format!(" Solving it costs at least {}.", progress.cost));
                self.message = format!("Stopped: {cause}.{}", proved.unwrap_or_default());
                Ok(())
            }
            ended => ended,
        }
    }

    fn run(&mut self, command: Command, solver: &mut Solver, job: &Job) -> Result<()> {
        let offers = self.menu.legal.len().max(1);
        match command {
            Command::Go(direction) => return self.go(direction, job),
            Command::Next => self.chosen = (self.chosen + 1) % offers,
            Command::Previous => self.chosen = (self.chosen + offers - 1) % offers,
            Command::Make => return self.make(self.chosen, job),
            Command::MakeNumber(number) => return self.make(number, job),
            Command::Undo if self.history.len() == 1 => self.message = "There is nothing to undo.".into(),
            Command::Undo => {
                self.enter(self.history[self.history.len() - 2].clone(), job)?;
                self.plan = None;
            }
            Command::Restart => return self.begin(job, self.start),
            Command::NextStart if self.starts.len() > 1 => {
                return self.begin(job, (self.start + 1) % self.starts.len());
            }
            Command::Hint => return self.hint(solver, job),
            Command::NextStart | Command::Cancel | Command::Redraw | Command::Quit => {}
        }
        Ok(())
    }

    fn begin(&mut self, job: &Job, start: usize) -> Result<()> {
        let state = self.starts[start].clone();
        self.enter(Position { is_goal: job.machine().is_goal(&state)?, state, moves: 0, cost: 0 }, job)?;
        (self.start, self.plan) = (start, None);
        Ok(())
    }

    /// Moves the game to a position. If that fails, the game is as it was.
    fn enter(&mut self, position: Position, job: &Job) -> Result<()> {
        let menu = if position.is_goal { Menu::default() } else { Menu::of(&position.state, job)? };
        let mut diff = std::mem::replace(&mut self.diff, FrameDiff::new(self.rules.program));
        diff.show(&mut job.machine(), &position.state, drop)?;
        self.message = match (position.is_goal, menu.legal.is_empty()) {
            (true, _) => format!("Solved in {}, at cost {}.", Count(position.moves as u64, "move"), position.cost),
            (false, true) => "No move is legal. Undo, or restart.".into(),
            (false, false) => String::new(),
        };
        (self.menu, self.diff, self.chosen) = (menu, diff, 0);
        self.history.truncate(position.moves);
        self.history.push(position);
        Ok(())
    }

    fn make(&mut self, number: usize, job: &Job) -> Result<()> {
        let Some(Offer { choice, label, .. }) = self.menu.legal.get(number) else { return Ok(()) };
        let (choice, from, mut machine) = (choice.clone(), self.position(), job.machine());
        let next = match machine.apply(&from.state, choice.move_index, &choice.arguments)? {
            Outcome::Taken { state, cost, goal } => {
                let cost = from.cost.saturating_add(cost);
                Position { state: state.clone(), moves: from.moves + 1, cost, is_goal: goal }
            }
            Outcome::Failed(problem) => return Err(problem.note(format!("in the move: {label}"))),
            Outcome::Refused(_) => unreachable!("the menu lists no move that is refused"),
        };
        self.enter(next, job)?;
        self.plan.take_if(|(choices, _)| choices.pop() != Some(choice));
        Ok(())
    }

    /// Makes the one move in a direction, or chooses the next of several. With no directions, arrows run over the list.
    fn go(&mut self, direction: Direction, job: &Job) -> Result<()> {
        let Menu { legal, barred, .. } = &self.menu;
        let matching: Vec<_> = (0..legal.len()).filter(|&at| legal[at].direction == Some(direction)).collect();
        match (&matching[..], &barred[direction as usize]) {
            (&[only], _) => return self.make(only, job),
            (&[first, ..], _) => {
                self.chosen = matching.iter().copied().find(|&at| at > self.chosen).unwrap_or(first);
                self.message = format!("Several moves go that way. Enter makes `{}`.", legal[self.chosen].label);
            }
            ([], Some(choice)) => {
                let obstacle = job.machine().obstacle(&self.position().state, Some(choice))?;
                self.message.clear();
                self.message.extend(obstacle.map(|it| format!("Refused by {}", self.rules.rule(it.refusal))));
            }
            ([], None) if legal.is_empty() => {}
            ([], None) => {
                let is_back = matches!(direction, Direction::Up | Direction::Left);
                self.chosen = (self.chosen + if is_back { legal.len() - 1 } else { 1 }) % legal.len();
            }
        }
        Ok(())
    }

    fn hint(&mut self, solver: &mut Solver, job: &Job) -> Result<()> {
        let Position { state, cost: paid, is_goal, .. } = self.position().clone();
        if self.rules.program.goal.is_empty() || is_goal {
            self.message = if is_goal { "It is solved already." } else { "This puzzle has no goal." }.into();
            return Ok(());
        }
        if self.plan.is_none() {
            let found = solver.solve(&Job { from: Some(&state), ..*job }, true)?.found;
            self.plan = found.map(|it| (it.steps().cloned().collect(), it.cost.saturating_add(paid)));
            self.plan.iter_mut().for_each(|(choices, _)| choices.reverse());
        }
        let Some((choice, total)) = self.plan.as_ref().and_then(|(choices, total)| Some((choices.last()?, total)))
        else {
            self.message = "This position is lost: no moves lead to the goal. Undo, or restart.".into();
            return Ok(());
        };
        let legal = &mut self.menu.legal;
        self.chosen = legal.iter().position(|offer| offer.choice == *choice).unwrap_or(legal.len());
        if self.chosen == legal.len() {
            let mut machine = job.machine();
            let label = machine.label(&state, choice.move_index, &choice.arguments)?;
            let cost = cost_of(&machine.apply(&state, choice.move_index, &choice.arguments)?);
            legal.push(Offer { choice: choice.clone(), label, direction: None, cost });
        }
        self.message =
            format!("Hint: {}. The cost left is {}. Enter makes the move.", legal[self.chosen].label, total - paid);
        Ok(())
    }
}

impl Menu {
    fn of(state: &State, job: &Job) -> Result<Self> {
        let (mut menu, mut machine) = (Self::default(), job.machine());
        for (move_index, written) in job.case.program.moves.iter().enumerate() {
            let (mut legal, mut refused, mut pairs_are_steps) = (Vec::new(), Vec::new(), false);
            let room = PLAYED_CHOICES - menu.legal.len();
            let flow = machine.attempts(state, move_index, |arguments, outcome| {
                let choice = || Choice { move_index, arguments: arguments.to_vec() };
                pairs_are_steps |= arguments.iter().any(Direction::is_backward_step);
                match outcome {
                    Outcome::Refused(_) => refused.extend((refused.len() < room).then(choice)),
                    Outcome::Failed(problem) if arguments.len() < written.parameters.len() => {
                        legal.push(Err(problem));
                    }
                    _ if legal.len() >= room => return Break(()),
                    outcome => legal.push(Ok((choice(), cost_of(&outcome)))),
                }
                Continue(())
            })?;
            menu.is_cut |= flow.is_break();
            for offer in legal {
                let (choice, cost) = offer?;
                let label = machine.label(state, move_index, &choice.arguments)?;
                let direction = Direction::of(written, &choice.arguments, &label, pairs_are_steps);
                menu.legal.push(Offer { choice, label, direction, cost });
            }
            for choice in refused {
                if let Some(direction) = Direction::of(written, &choice.arguments, "", pairs_are_steps) {
                    menu.barred[direction as usize].get_or_insert(choice);
                }
            }
        }
        Ok(menu)
    }
}

fn cost_of(outcome: &Outcome) -> Option<u64> {
    if let Outcome::Taken { cost, .. } = outcome { Some(*cost) } else { None }
}
