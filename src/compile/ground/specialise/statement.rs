//! Statements, bodies and calls.

use super::iterate::UNROLLING;
use super::symbolic::Symbolic;
use super::{Jump, OpenBody, OrStop, Residual, Slot, Specialiser, Stop};
use crate::check::tree::{Body, Expr, FieldId, FunctionId, Root, Statement, StatementKind};
use crate::compile::ir::{Node, Range};
use crate::limits::WHILE_ROUNDS;

/// The most rounds of a `while` loop that are unrolled.
const MOST_ROUNDS: usize = 64;

impl<'a> Specialiser<'a> {
    /// A move, `after` or function, up to its end or a `return`.
    pub(super) fn run_to_return(&mut self, body: &'a Body, must_return: bool) -> Residual {
        self.catching(Jump::Return, |this| {
            this.run_body(body, false)?;
            if must_return { this.fail() } else { Ok(Symbolic::NOTHING) }
        })
    }

    pub(super) fn call(&mut self, function: FunctionId, arguments: &'a [Expr]) -> Residual {
        let (function, arguments) = (&self.program.functions[function], self.exprs(arguments)?);
        let blank = function.returns.as_ref().map_or(Symbolic::NOTHING, Symbolic::blank);
        let outer = std::mem::replace(&mut self.blank_result, blank);
        let result = self.scoped(|this| {
            function.parameters.iter().zip(arguments).try_for_each(|(pattern, value)| this.bind(pattern, value))?;
            this.run_to_return(&function.body, function.returns.is_some())
        });
        self.blank_result = outer;
        result
    }

    fn run_body(&mut self, body: &'a Body, is_round: bool) -> OrStop<()> {
        self.bodies.push(OpenBody { unchecked: vec![], later: vec![], is_round });
        let outcome = self.run_all(&body.statements).and_then(|()| self.end_bodies(1));
        self.bodies.pop();
        outcome
    }

    fn run_round(&mut self, body: &'a Body) -> OrStop<()> {
        self.catching(Jump::Continue, |this| this.run_body(body, true).map(|()| Symbolic::NOTHING)).map(drop)
    }

    fn body(&mut self) -> &mut OpenBody<'a> {
        self.bodies.last_mut().expect("statements stand in a body")
    }

    /// Tests what the innermost `count` bodies have stored into.
    fn end_bodies(&mut self, count: usize) -> OrStop<()> {
        let ending = &self.bodies[self.bodies.len() - count..];
        let unchecked: Vec<_> = ending.iter().flat_map(|body| body.unchecked.clone()).collect();
        unchecked.into_iter().try_for_each(|(field, stored)| self.check_field(field, stored))
    }

    fn run_all(&mut self, statements: &'a [Statement]) -> OrStop<()> {
        for (at, statement) in statements.iter().enumerate() {
            self.body().later.push(&statements[at + 1..]);
            let outcome = self.run(statement).and_then(|()| self.check_final_stores());
            self.body().later.pop();
            outcome.map_err(|stop| stop.at(statement.span))?;
        }
        Ok(())
    }

    /// Tests at once each field that the rest of the body leaves alone. That means the same, and gives facts sooner.
    fn check_final_stores(&mut self) -> OrStop<()> {
        let (program, path) = (self.program, self.path);
        let OpenBody { unchecked, later, .. } = self.body();
        let is_final = |&mut (field, stored): &mut (FieldId, Node)| {
            stored == path && !later.iter().any(|statements| program.may_store(statements, Root::Field(field)))
        };
        let fields: Vec<_> = unchecked.extract_if(.., is_final).collect();
        fields.into_iter().try_for_each(|(field, stored)| self.check_field(field, stored))
    }

    pub(super) fn note_store(&mut self, field: FieldId) {
        let store = (field, self.path);
        if self.program.fields[field].domain.is_some() && !self.body().unchecked.contains(&store) {
            self.body().unchecked.push(store);
        }
    }

    fn run(&mut self, statement: &'a Statement) -> OrStop<()> {
        self.check_work()?;
        match &statement.kind {
            StatementKind::Require(condition) => {
                let condition = self.scalar(condition)?;
                self.guard(condition)
            }
            StatementKind::Let(pattern, value) => {
                let value = self.expr(value)?;
                self.bind(pattern, value)
            }
            StatementKind::Assign(pairs) => self.assign(pairs),
            StatementKind::Cycle(clauses, place) => self.cycle(clauses, place),
            StatementKind::Push(list, item) => self.push(list, item),
            StatementKind::Pop(list, local) => {
                let item = self.pop(list)?;
                self.slots.extend(local.map(|local| (Slot::Local(local), item)));
                Ok(())
            }
            StatementKind::If(condition, then, otherwise) => {
                let condition = self.scalar(condition)?;
                let side = |statements| move |this: &mut Self| this.run_all(statements).map(|()| Symbolic::NOTHING);
                self.branch(condition, side(then), side(otherwise)).map(drop)
            }
            StatementKind::For(pattern, collection, body) => {
                let collection = self.expr(collection)?;
                self.breakable(|this| {
                    this.for_each(&collection, false, &|_| Node::TRUE, &mut |this, item| {
                        this.bind(pattern, item)?;
                        this.run_round(body)
                    })
                })
            }
            StatementKind::While(condition, body) => self.breakable(|this| this.run_while(condition, body)),
            StatementKind::Break => self.end_bodies(1).and_then(|()| self.jump(Jump::Break, Symbolic::NOTHING)),
            StatementKind::Continue => self.end_bodies(1).and_then(|()| self.jump(Jump::Continue, Symbolic::NOTHING)),
            StatementKind::Return(result) => {
                let result = result.as_ref().map_or(Ok(Symbolic::NOTHING), |result| self.expr(result))?;
                self.end_bodies(self.bodies.iter().rev().take_while(|body| body.is_round).count() + 1)?;
                self.jump(Jump::Return, result)
            }
            StatementKind::Call(procedure, arguments) => self.call(*procedure, arguments).map(drop),
        }
    }

    fn breakable(&mut self, run: impl FnOnce(&mut Self) -> OrStop<()>) -> OrStop<()> {
        self.catching(Jump::Break, |this| run(this).map(|()| Symbolic::NOTHING)).map(drop)
    }

    fn run_while(&mut self, condition: &'a Expr, body: &'a Body) -> OrStop<()> {
        let round = |this: &mut Self, as_loop: bool| {
            let rounds = this.slot(Slot::Rounds).clone();
            let holds = this.scalar(condition)?;
            let changed = !as_loop || *this.slot(Slot::Rounds) != rounds;
            this.leave_unless(holds, changed)?;
            this.count_rounds(&Symbolic::TRUE)?;
            this.run_round(body)
        };
        // Unrolling ends with a `break` that is certain.
        let unroll = |this: &mut Self, only_if_certain: bool| {
            let jumps = this.jumps.len();
            for _ in 0..MOST_ROUNDS {
                round(this, false)?;
                if only_if_certain && this.jumps.len() > jumps {
                    break;
                }
            }
            Err(Stop::TooLarge)
        };
        match self.attempt(UNROLLING, |this| unroll(this, true)) {
            Err(Stop::TooLarge) => self.check_work()?,
            outcome => return outcome,
        }
        let counter = Some((Slot::Rounds, Range::new(0, WHILE_ROUNDS as i64)));
        match self.attempt(usize::MAX, |this| this.repeat_counting(counter, &mut |this| round(this, true))) {
            Err(reason @ Stop::Unsupported(..)) => unroll(self, false).map_err(|stop| stop.or(reason)),
            outcome => outcome.map(drop),
        }
    }

    pub(super) fn count_rounds(&mut self, rounds: &Symbolic) -> OrStop<()> {
        let (before, rounds) = (self.slot_node(Slot::Rounds), self.node(rounds));
        let total = self.graph.add(before, rounds);
        let too_many = self.graph.within(total, Range::new(WHILE_ROUNDS as i64 + 1, i64::MAX));
        *self.slot(Slot::Rounds) = self.word(total);
        self.fail_if(too_many)
    }
}
