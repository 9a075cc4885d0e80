//! Statements, bodies and calls.

use std::ops::ControlFlow::{self, Break, Continue};

use super::{Machine, Refusal};
use crate::check::tree::{Body, Expr, Function, FunctionId, Pattern, Statement, StatementKind};
use crate::limits::WHILE_ROUNDS;
use crate::problem::{Grouped, Problem, Result, Span};
use crate::value::Value;

/// A failure inside calls points at its own place, and at the innermost calls up to this many labels in all.
const MOST_LABELS: usize = 4;

/// How a statement ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Flow {
    Next,
    Break,
    Continue,
    Return,
    /// The move is illegal, and `Machine::refusal` says why.
    Refused,
}

impl Machine<'_> {
    /// Runs statements, and then tests each field that they stored into against its domain.
    #[inline]
    pub(super) fn run_body(&mut self, body: &Body) -> Result<Flow> {
        let began = self.clock;
        let flow = self.run_all(&body.statements)?;
        if flow != Flow::Refused {
            for &field in &body.stores {
                if self.dirty_since[field] > began && !self.is_inside(field) {
                    return Ok(self.refuse(Refusal::Domain(field)));
                }
            }
        }
        Ok(flow)
    }

    pub(super) fn refuse(&mut self, refusal: Refusal) -> Flow {
        self.refusal = refusal;
        Flow::Refused
    }

    fn run_all(&mut self, statements: &[Statement]) -> Result<Flow> {
        for statement in statements {
            let flow = self.run(statement)?;
            if flow != Flow::Next {
                return Ok(flow);
            }
        }
        Ok(Flow::Next)
    }

    #[inline]
    fn run(&mut self, statement: &Statement) -> Result<Flow> {
        match &statement.kind {
            StatementKind::Require(condition) => {
                if !self.holds(condition)? {
                    self.record_evidence(condition);
                    return Ok(self.refuse(Refusal::Require(condition.span)));
                }
            }
            StatementKind::Let(pattern, expr) => {
                let value = self.value(expr)?;
                self.bind(pattern, value);
            }
            StatementKind::Assign(pairs) => self.assign(pairs)?,
            StatementKind::Cycle(clauses, place) => self.cycle(clauses, place)?,
            StatementKind::Push(list, item) => return self.push(list, item, statement.span),
            StatementKind::Pop(list, local) => {
                let item = self.pop(list, statement.span)?;
                if let Some(local) = local {
                    self.locals[*local] = item;
                }
            }
            StatementKind::If(condition, then, otherwise) => {
                let chosen = if self.holds(condition)? { then } else { otherwise };
                return self.run_all(chosen);
            }
            StatementKind::For(pattern, collection, body) => {
                let collection = self.value(collection)?;
                let ended = self.for_each(pattern, &collection, |machine| machine.run_round(body))?;
                return Ok(ended.break_value().unwrap_or(Flow::Next));
            }
            StatementKind::While(condition, body) => return self.run_while(condition, body),
            StatementKind::Break => return Ok(Flow::Break),
            StatementKind::Continue => return Ok(Flow::Continue),
            StatementKind::Return(result) => {
                if let Some(result) = result {
                    self.returned = self.value(result)?;
                }
                return Ok(Flow::Return);
            }
            StatementKind::Call(procedure, arguments) => {
                let flow = self.call(&self.program.functions[*procedure], arguments, statement.span)?;
                return Ok(if flow == Flow::Refused { flow } else { Flow::Next });
            }
        }
        Ok(Flow::Next)
    }

    /// One round of a loop, which may end the loop with the flow that follows it.
    fn run_round(&mut self, body: &Body) -> Result<ControlFlow<Flow>> {
        Ok(match self.run_body(body)? {
            Flow::Next | Flow::Continue => Continue(()),
            Flow::Break => Break(Flow::Next),
            flow => Break(flow),
        })
    }

    fn run_while(&mut self, condition: &Expr, body: &Body) -> Result<Flow> {
        while self.holds(condition)? {
            self.while_rounds += 1;
            if self.while_rounds > WHILE_ROUNDS {
                return Err(endless(condition.span));
            }
            self.tick()?;
            if let Break(flow) = self.run_round(body)? {
                return Ok(flow);
            }
        }
        Ok(Flow::Next)
    }

    pub(super) fn call_function(&mut self, function: FunctionId, arguments: &[Expr], span: Span) -> Result<Value> {
        let function = &self.program.functions[function];
        if self.call(function, arguments, span)? != Flow::Return {
            return Err(Problem::puzzle(format!("`{}` ended without reaching a `return`", function.name))
                .at(function.span, "this function")
                .at(span, "called here")
                .help("end the function with a `return` for the remaining cases"));
        }
        Ok(std::mem::take(&mut self.returned))
    }

    fn call(&mut self, function: &Function, arguments: &[Expr], span: Span) -> Result<Flow> {
        self.tick()?;
        self.bind_arguments(function, arguments)?;
        let flow = self.run_body(&function.body);
        // A parameter that kept its collection would make the caller's next change to it a copy.
        for parameter in &function.parameters {
            if let Pattern::Slot(local) = parameter {
                self.locals[*local] = Value::default();
            }
        }
        flow.map_err(|problem| match problem.labels.len() {
            1..MOST_LABELS => problem.at(span, format!("in this call of `{}`", function.name)),
            _ => problem,
        })
    }

    /// An argument may call the same function, so none is bound until all are known.
    fn bind_arguments(&mut self, function: &Function, arguments: &[Expr]) -> Result<()> {
        if let ([parameter], [argument]) = (&function.parameters[..], arguments) {
            let value = self.value(argument)?;
            self.bind(parameter, value);
        } else {
            let values = self.values(arguments)?;
            function.parameters.iter().zip(values).for_each(|(parameter, value)| self.bind(parameter, value));
        }
        Ok(())
    }
}

#[cold]
fn endless(condition: Span) -> Problem {
    Problem::puzzle(format!("`while` loops ran more than {} rounds in one move or constant", Grouped(WHILE_ROUNDS)))
        .at(condition, "this is still true")
        .help("make sure that each round brings the loop nearer to its end")
}
