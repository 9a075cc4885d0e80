//! Blocks and statements. One written statement may become several.

use std::mem::{replace, take};

use super::effects::Effect;
use super::scope::Role;
use super::tree::{Body, Statement, StatementKind};
use super::{Checker, Outcome, every};
use crate::problem::{Problem, Span};
use crate::syntax::ast;

impl<'a> Checker<'a> {
    /// Checks a block at whose end the fields that it stores into are tested against their domains.
    pub(super) fn body(&mut self, block: &'a ast::Block) -> Outcome<Body> {
        let outer = take(&mut self.frame.stores);
        let statements = self.block(block);
        let mut stores = replace(&mut self.frame.stores, outer);
        stores.sort_unstable();
        stores.dedup();
        self.frame.stores.extend(&stores);
        Ok(Body { statements: statements?, stores })
    }

    fn block(&mut self, block: &'a ast::Block) -> Outcome<Vec<Statement>> {
        let outer = replace(&mut self.frame.lowered, Vec::with_capacity(block.statements.len()));
        let checked = self.scoped(block.span, |checker| {
            every(block.statements.iter().map(|statement| {
                let kind = checker.nested(1, statement.span, |checker| checker.statement(statement))?;
                checker.frame.lowered.push(Statement { kind, span: statement.span });
                Ok(())
            }))
        });
        let lowered = replace(&mut self.frame.lowered, outer);
        checked.map(|_| lowered)
    }

    /// Checks one statement. Any that must run before it, such as a `pop`, are added to `frame.lowered`.
    fn statement(&mut self, statement: &'a ast::Statement) -> Outcome<StatementKind> {
        use ast::StatementKind::{Assign, Break, Call, Continue, For, If, Let, Require, Return, Update, While};
        let span = statement.span;
        match &statement.kind {
            Require(condition) => {
                self.frame.effects.note(Effect::Requires, span);
                self.condition(condition).map(StatementKind::Require)
            }
            Let(pattern, value) => {
                let value = self.right_side(value, None);
                let pattern = self.bind(pattern, super::type_of(&value), Role::Local)?;
                Ok(StatementKind::Let(pattern, value?))
            }
            Assign { targets, values } => self.assignment(targets, values, span),
            Update(target, operator, value) => self.update(target, *operator, value, span),
            If(condition, then, otherwise) => {
                let (condition, then) = (self.condition(condition), self.block(then));
                let otherwise = otherwise.as_ref().map_or(Ok(vec![]), |block| self.block(block));
                Ok(StatementKind::If(condition?, then?, otherwise?))
            }
            For(binding, body) => self.scoped(span, |checker| checker.for_loop(binding, body)),
            While(condition, body) => {
                let (condition, body) = (self.condition(condition), self.loop_body(body));
                Ok(StatementKind::While(condition?, body?))
            }
            Break => self.jump(StatementKind::Break, "break", span),
            Continue => self.jump(StatementKind::Continue, "continue", span),
            Return(value) => self.return_statement(value.as_ref(), span),
            Call(call) => self.procedure_call(call, span),
        }
    }

    fn for_loop(&mut self, binding: &'a ast::Binding, body: &'a ast::Block) -> Outcome<StatementKind> {
        let (binding, body) = (self.binding(binding, Role::LoopVariable), self.loop_body(body));
        let (pattern, collection) = binding?;
        self.refuse_confined(&collection, "be run over by a `for` statement")?;
        Ok(StatementKind::For(pattern, collection, body?))
    }

    fn loop_body(&mut self, block: &'a ast::Block) -> Outcome<Body> {
        self.frame.loops += 1;
        let body = self.body(block);
        self.frame.loops -= 1;
        body
    }

    fn jump(&mut self, kind: StatementKind, word: &str, span: Span) -> Outcome<StatementKind> {
        if self.frame.loops > 0 {
            return Ok(kind);
        }
        let problem = Problem::puzzle(format!("`{word}` is outside any loop")).at(span, "there is no loop around this");
        self.fail(problem.help("`return` ends a move early, and `require condition` refuses it"))
    }

    fn return_statement(&mut self, value: Option<&'a ast::Expr>, span: Span) -> Outcome<StatementKind> {
        let value = match (value, self.frame.gives_value) {
            (None, false) => return Ok(StatementKind::Return(None)),
            (Some(value), true) => value,
            (None, true) => {
                let problem = Problem::puzzle("this `return` has no value, but another in the function does");
                return self.fail(problem.at(span, "needs a value").help("give every `return` a value, or none"));
            }
            (Some(value), false) => {
                let problem =
                    Problem::puzzle("only a function can return a value").at(value.span, "nothing receives this");
                return self.fail(problem.help("`require condition` refuses a move, and `cost = …` sets its cost"));
            }
        };
        let earlier = self.frame.returned.clone();
        let value = self.right_side(value, earlier.as_ref().map(|earlier| &earlier.ty))?;
        match earlier {
            Some(earlier) => self.require_alike(&earlier, &value, "a function must always return the same type")?,
            None => self.frame.returned = Some(value.placeholder()),
        }
        Ok(StatementKind::Return(Some(value)))
    }
}
