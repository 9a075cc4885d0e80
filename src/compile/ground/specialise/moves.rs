//! Moves and the goal: a scope for each combination of parameters, or a loop over them.

use super::control::reachable;
use super::iterate::Cursor;
use super::symbolic::Symbolic;
use super::{OrStop, Slot, Specialiser, Stop};
use crate::check::tree::{Expr, Move};
use crate::compile::ir::{Carried, Emit, Node, Range, Statement};
use crate::compile::model::{Argument, Choice};

/// The new nodes that unrolling may make: so many for each of the first few combinations, since a loop over those would
/// be far slower, and so many for each later one.
const NODES_A_COMBINATION: (usize, usize) = (1_500, 150);
const FEW_COMBINATIONS: usize = 32;

/// The work that one move may take at all.
const MOST_WORK: usize = 2_000_000;

/// The most values of one parameter that are unrolled: where their number is a constant, and where the state decides
/// it.
const MOST_VALUES: (usize, usize) = (256, 16);

/// The most combinations of one move that are unrolled.
const MOST_COMBINATIONS: usize = 4096;

/// The most loops that unrolling may make of one move's loop.
const MOST_LOOPS: usize = 32;

/// A collection this long gets an index, if a guard picks its items by a key.
const WORTH_AN_INDEX: usize = 24;

/// One try at specialising a move.
struct MoveAttempt<'a> {
    declared: &'a Move,
    move_index: usize,
    /// This many leading parameters get loops, however few values they have.
    rolled: usize,
    /// Whether to go on although the code grows large.
    insists: bool,
    arguments: Vec<Symbolic>,
    combinations: usize,
    /// How many of the combinations have a loop.
    loops: usize,
    /// The size to which the graph may grow for the combinations so far.
    node_limit: usize,
}

impl<'a> Specialiser<'a> {
    /// Every move, each unrolled as far as keeps it within `most_nodes`.
    pub(crate) fn moves(&mut self, most_nodes: usize) -> OrStop<Vec<Statement>> {
        for (move_index, declared) in self.program.moves.iter().enumerate() {
            let count = declared.parameters.len();
            let cheap = (0..if self.grounding.switches.roll { 0 } else { count }).map(|rolled| (rolled, false));
            // Last comes unrolling at any price: a parameter that is no constant can be what makes a move too hard.
            let mut outcome = Ok(());
            for (rolled, insists) in cheap.chain([(count, true)]).chain((count > 0).then_some((0, true))) {
                let (arguments, combinations, loops, node_limit) = (vec![], 0, 0, self.graph.len());
                let mut plan =
                    MoveAttempt { declared, move_index, rolled, insists, arguments, combinations, loops, node_limit };
                let before = self.statements.len();
                outcome = self.attempt(if insists { MOST_WORK } else { MOST_WORK / 4 }, |this| {
                    this.scope(|this| this.next_argument(&mut plan))?;
                    let is_bounded = !insists && most_nodes < usize::MAX;
                    let is_too_large = is_bounded && this.graph.size_of(&this.statements[before..]) > most_nodes;
                    if is_too_large { Err(Stop::TooLarge) } else { Ok(()) }
                });
                match outcome {
                    Err(Stop::Unsupported(..)) if rolled == 0 => break,
                    Err(_) => {}
                    Ok(()) => break,
                }
            }
            outcome.map_err(|stop| stop.at(declared.span))?;
        }
        Ok(std::mem::take(&mut self.statements))
    }

    /// One scope, which emits where the state is a goal.
    pub(crate) fn goal(&mut self) -> OrStop<Vec<Statement>> {
        let goal = &self.program.goal;
        self.attempt(MOST_WORK, |this| {
            this.scope(|this| {
                this.require_all(goal)?;
                this.statements.extend((!goal.is_empty()).then(|| Statement::Emit(Emit::new(vec![], Node::ZERO))));
                Ok(())
            })
        })
        .map_err(|stop| stop.at(goal[0].span))?;
        Ok(std::mem::take(&mut self.statements))
    }

    fn require_all(&mut self, conditions: &'a [Expr]) -> OrStop<()> {
        conditions.iter().try_for_each(|condition| {
            let holds = self.scalar(condition)?;
            self.guard(holds)
        })
    }

    /// Puts what `run` emits in a scope, and undoes all else that it does.
    fn scope(&mut self, run: impl FnOnce(&mut Self) -> OrStop<()>) -> OrStop<()> {
        let (outer, slots, mark) = (std::mem::take(&mut self.statements), self.slots.clone(), self.facts.mark());
        let outcome = reachable(run(self));
        let body = std::mem::replace(&mut self.statements, outer);
        (self.slots, self.path) = (slots, Node::TRUE);
        self.facts.forget_since(mark);
        if body.iter().all(|statement| matches!(statement, Statement::Scope(_))) {
            self.statements.extend(body);
        } else if body.iter().any(|statement| statement.emits() || statement.can_fail()) {
            self.statements.push(Statement::Scope(body));
        }
        outcome.map(drop)
    }

    fn next_argument(&mut self, plan: &mut MoveAttempt<'a>) -> OrStop<()> {
        let Some((_, collection)) = plan.declared.parameters.get(plan.arguments.len()) else {
            return self.combination(plan);
        };
        let collection = self.expr(collection)?;
        let collection = self.listed_if_few(&collection)?;
        *self.slot(Slot::Rounds) = Symbolic::FALSE;
        let is_short = match &collection {
            Symbolic::Set(set) => set.universe.len() <= MOST_VALUES.0,
            Symbolic::Filtered(_) => true,
            _ => self.is_short(&collection, MOST_VALUES.0, MOST_VALUES.1),
        };
        let unrolls = is_short && plan.arguments.len() >= plan.rolled;
        let least_indexed = if self.grounding.switches.roll { 0 } else { WORTH_AN_INDEX };
        let may_index = collection.constant().is_some_and(|value| value.len() >= least_indexed);
        if !unrolls || may_index {
            match self.attempt(usize::MAX, |this| this.loop_over(&collection, plan, may_index, unrolls)) {
                Err(Stop::TooLarge | Stop::Unsupported(..)) if unrolls => self.check_work()?,
                outcome => return outcome,
            }
        }
        for (present, item) in self.guarded_items(&collection)? {
            self.scope(|this| {
                this.guard(present)?;
                this.with_argument(item, plan)
            })?;
        }
        Ok(())
    }

    fn with_argument(&mut self, argument: Symbolic, plan: &mut MoveAttempt<'a>) -> OrStop<()> {
        self.bind(&plan.declared.parameters[plan.arguments.len()].0, argument.clone())?;
        plan.arguments.push(argument);
        let outcome = self.next_argument(plan);
        plan.arguments.pop();
        outcome
    }

    /// Makes a loop over a parameter's values. If `must` is set, the loop is of use only with an index.
    fn loop_over(&mut self, items: &Symbolic, plan: &mut MoveAttempt<'a>, may_index: bool, must: bool) -> OrStop<()> {
        for cursor in self.cursors(items)? {
            // Registers are numbered from the outside in, so the one that an index would need is made first.
            let spare = self.graph.register(Range::NATURAL);
            let (initial, range) = self.begin(&cursor);
            let register = self.loop_register(range);
            let (more, next) = self.advance(&cursor, register);
            let outer = std::mem::take(&mut self.statements);
            let outcome = self.scope(|this| {
                this.facts.assume(this.graph, more);
                let item = this.item_at(&cursor, register)?;
                this.with_argument(item, plan)
            });
            let mut body = std::mem::replace(&mut self.statements, outer);
            outcome?;
            let indexed = match cursor {
                Cursor::Count { .. } if may_index => self.indexed(&body, register, spare),
                _ => None,
            };
            match indexed {
                Some(indexed) => self.statements.push(indexed),
                None if must => return Err(Stop::TooLarge),
                None if body.is_empty() => {}
                None => {
                    body.insert(0, Statement::Exit(self.graph.not(more)));
                    self.statements.push(Statement::Loop(vec![Carried { register, initial, next }], body));
                }
            }
        }
        Ok(())
    }

    fn combination(&mut self, plan: &mut MoveAttempt<'a>) -> OrStop<()> {
        plan.combinations += 1;
        if plan.combinations > MOST_COMBINATIONS {
            return Err(Stop::TooLarge);
        }
        plan.node_limit +=
            if plan.combinations <= FEW_COMBINATIONS { NODES_A_COMBINATION.0 } else { NODES_A_COMBINATION.1 };
        let program = self.program;
        for body in [&plan.declared.body].into_iter().chain(&program.after) {
            self.run_to_return(body, false)?;
        }
        self.require_all(&program.always)?;
        plan.loops += usize::from(self.statements.iter().any(Statement::has_loop));
        if !plan.insists && (plan.loops > MOST_LOOPS || self.graph.len() > plan.node_limit) {
            return Err(Stop::TooLarge);
        }
        let cost = self.slot_node(Slot::Cost);
        let negative = self.graph.less(cost, Node::ZERO);
        self.fail_if(negative)?;
        self.found.costs = self.found.costs.hull(self.range(cost).meet(Range::NATURAL));

        let mut nodes = vec![];
        let describe = |argument: &Symbolic| match argument {
            Symbolic::Const(value) => Argument::Fixed(value.clone()),
            Symbolic::Word(node) => (nodes.push(*node), Argument::Int).1,
            Symbolic::Choice(node, column) => (nodes.push(*node), Argument::Listed(column.clone())).1,
            _ => Argument::Unknown,
        };
        let arguments = plan.arguments.iter().map(describe).collect();
        let emit = Emit {
            writes: self.writes()?,
            cost: self.known(cost),
            choice: Some(self.found.choices.len()),
            arguments: nodes,
        };
        self.found.choices.push(Choice { move_index: plan.move_index, arguments });
        self.statements.push(Statement::Emit(emit));
        Ok(())
    }
}
