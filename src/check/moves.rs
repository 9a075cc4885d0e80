//! Moves: their parameters, labels and bodies.

use super::effects::Site;
use super::scope::{Meaning, Role};
use super::tree::{Expr, ExprKind, Move, Pattern};
use super::{Checker, Outcome, bags, every};
use crate::problem::Span;
use crate::syntax::ast;
use crate::value::Type;

impl<'a> Checker<'a> {
    pub(super) fn declare_move(&mut self, written: &'a ast::Move, span: Span) -> Outcome<()> {
        self.declare(&written.name.text, written.name.span, Role::Move, Meaning::Move(written));
        self.refuse_repeats(written.parameters.iter().map(|binding| &binding.pattern));
        let levels = written.parameters.len();
        let checked =
            self.nested(levels, span, |checker| checker.scoped(span, |checker| checker.typed_move(written)))?;
        self.program.moves.push(checked);
        Ok(())
    }

    fn typed_move(&mut self, written: &'a ast::Move) -> Outcome<Move> {
        let ast::Name { text: name, span } = written.name.clone();
        let bind = |it| self.at_site(Site::Parameter, |checker| checker.binding(it, Role::Parameter));
        let parameters = every(written.parameters.iter().map(bind));
        let label = written.label.as_ref().map(|label| self.at_site(Site::Label, |checker| checker.label(label)));
        let body = self.at_site(Site::Move, |checker| checker.body(&written.body))?;
        let mut parameters = parameters?;
        let label = label.unwrap_or_else(|| Ok(self.default_label(&name, &mut parameters, span)))?;
        Ok(Move { name, span, parameters, label, body })
    }

    /// Checks a move's label: a string, or a char such as `"UDLR"[i]`.
    fn label(&mut self, written: &'a ast::Expr) -> Outcome<Expr> {
        let label = self.expr(written)?;
        if label.ty == Type::Char {
            return Ok(Expr { span: label.span, kind: ExprKind::Text(vec![label]), ty: Type::string() });
        }
        self.require_type(&label, &Type::string(), "a label").map(|()| label)
    }

    /// The label of a move that has none: `wait` or `fly(1, 2, false)`. A tuple pattern shows as its parts.
    fn default_label(&mut self, name: &str, parameters: &mut [(Pattern, Expr)], span: Span) -> Expr {
        let mut values = vec![];
        for (pattern, collection) in parameters {
            let ty = self.types.item(&collection.ty).expect("a parameter runs over a collection");
            self.show_parts(pattern, ty, span, &mut values);
        }
        if values.is_empty() {
            return Expr::text(name, span);
        }
        let before = std::iter::once(format!("{name}(")).chain(std::iter::repeat(", ".into()));
        let parts = before.zip(values).flat_map(|(text, value)| [Expr::text(&text, span), value]);
        Expr { kind: ExprKind::Text(parts.chain([Expr::text(")", span)]).collect()), ty: Type::string(), span }
    }

    fn show_parts(&mut self, pattern: &mut Pattern, ty: Type, span: Span, values: &mut Vec<Expr>) {
        match pattern {
            Pattern::Slot(id) => values.push(Expr { kind: ExprKind::Local(*id), ty: bags::as_array(&ty), span }),
            Pattern::Ignore => {
                *pattern = self.temporary(ty.clone(), span).0;
                self.show_parts(pattern, ty, span, values);
            }
            Pattern::Tuple(parts) => {
                let Type::Tuple(types) = self.types.head(&ty).clone() else { unreachable!("it was taken apart") };
                for (part, ty) in parts.iter_mut().zip(types.iter()) {
                    self.show_parts(part, ty.clone(), span, values);
                }
            }
        }
    }
}
