//! Constants: params, `let`, and the items of `input`.

use super::domains::Usage;
use super::effects::Site;
use super::scope::Role;
use super::tree::{Repeat, Step};
use super::{Checker, Outcome, every, type_of};
use crate::problem::{Problem, Span};
use crate::syntax::ast::{self, InputItemKind};
use crate::value::Type;

impl<'a> Checker<'a> {
    /// Adds a step to the program. After `input repeat`, every step runs once for each case.
    pub(super) fn add_step(&mut self, step: Step) {
        self.program.repeat.as_mut().map_or(&mut self.program.once, |repeat| &mut repeat.steps).push(step);
    }

    pub(super) fn param(&mut self, name: &'a ast::Name, value: &'a ast::Expr) -> Outcome<Step> {
        let value = self.at_site(Site::Constant, |checker| checker.expr(value));
        Ok(Step::Param(self.bind_name(&name.text, name.span, type_of(&value), Role::Param)?, value?))
    }

    pub(super) fn constants(&mut self, pattern: &'a ast::Pattern, value: &'a ast::Expr) -> Outcome<Step> {
        let value = self.at_site(Site::Constant, |checker| checker.expr(value));
        Ok(Step::Let(self.bind(pattern, type_of(&value), Role::Constant)?, value?))
    }

    pub(super) fn input(&mut self, repeat: &'a ast::Repeat, items: &'a [ast::InputItem], span: Span) -> Outcome<()> {
        let started = match repeat {
            ast::Repeat::Once => Ok(()),
            ast::Repeat::Times(count) => self.start_cases(Some(count), span),
            ast::Repeat::UntilEnd => self.start_cases(None, span),
        };
        every(items.iter().map(|item| self.input_item(item).map(|step| self.add_step(step)))).and(started)
    }

    fn start_cases(&mut self, count: Option<&'a ast::Expr>, span: Span) -> Outcome<()> {
        let keyword = |span: Span| Span::new(span.start, span.start + "input".len());
        let (heading, earlier) = (keyword(span), self.program.repeat.as_ref().map(|earlier| keyword(earlier.span)));
        let help = "for a list of things within a case, read an `array[n] of …` or `lines of …`";
        self.only_one("input repeat", heading, earlier, help)?;
        let check_count =
            |checker: &mut Self| count.map(|it| checker.typed(it, &Type::Int, "the number of cases")).transpose();
        let count = self.at_site(Site::Constant, check_count);
        self.program.repeat = Some(Repeat { count: count.clone().unwrap_or(None), steps: vec![], span });
        if let Some(field) = self.program.fields.first() {
            let problem = Problem::puzzle("`input repeat` must come before `state`")
                .at(heading, "each case is read here")
                .at(field.span, "but the state is declared here");
            return self.fail(problem.help("move it up: all that follows it belongs to the case"));
        }
        count.map(drop)
    }

    fn input_item(&mut self, item: &'a ast::InputItem) -> Outcome<Step> {
        match &item.kind {
            InputItemKind::Read(name, domain) => {
                let domain = self.at_site(Site::Constant, |checker| checker.domain(domain, Usage::Input));
                self.frame.effects.from_input = true;
                self.frame.effects.per_case = self.program.repeat.is_some();
                let ty = domain.as_ref().map(|domain| domain.ty.clone()).map_err(|reported| *reported);
                Ok(Step::Read(self.bind_name(&name.text, name.span, ty, Role::Input)?, domain?))
            }
            InputItemKind::Skip(text) => Ok(Step::Skip(self.plain_text(text, "skip")?, item.span)),
            InputItemKind::Let(pattern, value) => self.constants(pattern, value),
            InputItemKind::Require { condition, message } => self.at_site(Site::Constant, |checker| {
                let condition = checker.condition(condition);
                let message = message.as_ref().map(|message| checker.typed(message, &Type::string(), "a message"));
                Ok(Step::Require { condition: condition?, message: message.transpose()? })
            }),
            InputItemKind::StopIf(_) if self.program.repeat.is_none() => {
                let problem =
                    Problem::puzzle("`stop if` ends a series of cases, and there is none").at(item.span, "here");
                self.fail(problem.help("write `input repeat { … }`"))
            }
            InputItemKind::StopIf(condition) => {
                self.at_site(Site::Constant, |checker| checker.condition(condition)).map(Step::StopIf)
            }
        }
    }
}
