//! The declarations of a file, by kind.

use super::effects::Site;
use super::tree::{Draw, Expr, Layer};
use super::{Checker, Outcome, every};
use crate::problem::{Problem, Span};
use crate::syntax::ast::{self, DeclarationKind};
use crate::value::Type;

impl<'a> Checker<'a> {
    pub(super) fn declaration(&mut self, declaration: &'a ast::Declaration) -> Outcome<()> {
        use DeclarationKind::{
            After, Always, Draw, Enum, Function, Goal, Input, Let, Move, Output, Param, Setup, State,
        };
        let span = declaration.span;
        match &declaration.kind {
            Enum(name, variants) => self.enumeration(name, variants),
            Param(name, value) => self.param(name, value).map(|step| self.add_step(step)),
            Input { repeat, items } => self.input(repeat, items, span),
            Let(pattern, value) => self.constants(pattern, value).map(|step| self.add_step(step)),
            Function(function) => {
                self.declare_function(function);
                Ok(())
            }
            State(fields) => every(fields.iter().map(|field| self.field(field))).map(drop),
            Setup(block) => self.at_site(Site::Setup, |it| it.body(block)).map(|body| self.program.setup.push(body)),
            Move(written) => self.declare_move(written, span),
            After(block) => self.at_site(Site::Move, |it| it.body(block)).map(|body| self.program.after.push(body)),
            Always(test) => {
                self.at_site(Site::Always, |it| it.condition(test)).map(|test| self.program.always.push(test))
            }
            Goal(test) => self.at_site(Site::Goal, |it| it.condition(test)).map(|test| self.program.goal.push(test)),
            Output { solved, unsolved } => {
                let earlier = self.program.solved.as_ref().map(|earlier| earlier.span);
                self.only_one("output", solved.span, earlier, "print several lines from one string: `\"{a}\\n{b}\"`")?;
                let solved = self.at_site(Site::Solved, |checker| checker.expr(solved));
                let unsolved = unsolved.as_ref().map(|it| self.at_site(Site::Unsolved, |checker| checker.expr(it)));
                (self.program.solved, self.program.unsolved) = (Some(solved?), unsolved.transpose()?);
                Ok(())
            }
            Draw { base, layers } => self.draw(base, layers.as_deref()),
        }
    }

    pub(super) fn only_one(&mut self, word: &str, span: Span, earlier: Option<Span>, help: &str) -> Outcome<()> {
        let Some(earlier) = earlier else { return Ok(()) };
        let problem = Problem::puzzle(format!("there can be only one `{word}`"));
        self.fail(problem.at(span, "the second").at(earlier, "the first").help(help))
    }

    fn draw(&mut self, base: &'a ast::Expr, layers: Option<&'a [ast::DrawLayer]>) -> Outcome<()> {
        let earlier = self.program.draw.as_ref().map(|(Draw::Value(base) | Draw::Layers { base, .. })| base.span);
        self.only_one("draw", base.span, earlier, "put all the layers in one: `draw maze { a: 'A', b: 'B' }`")?;
        self.program.draw = Some(self.at_site(Site::Draw, |checker| {
            let base = checker.expr(base);
            let Some(layers) = layers else { return base.map(Draw::Value) };
            let (layers, base) = (every(layers.iter().map(|layer| checker.layer(layer))), base?);
            if !matches!(base.ty, Type::Grid(_, 2)) && !checker.holds_cells(&base) {
                let help = "write `cells(rows, columns)` for an empty board, or leave the layers out";
                return checker.refuse("layers are drawn on a grid, or on a collection of cells", &[&base], Some(help));
            }
            Ok(Draw::Layers { base, layers: layers? })
        })?);
        Ok(())
    }

    fn holds_cells(&mut self, value: &Expr) -> bool {
        self.types.item(&value.ty).is_some_and(|item| self.types.unify(&item, &Type::cell(2)))
    }

    fn layer(&mut self, layer: &'a ast::DrawLayer) -> Outcome<Layer> {
        let last = layer.clauses.last().map_or(&layer.glyph, |clause| match clause {
            ast::Clause::For(binding) => &binding.collection,
            ast::Clause::If(condition) => condition,
        });
        let (clauses, (cells, glyph)) =
            self.under_clauses(&layer.clauses, layer.cells.span.to(last.span), |checker| {
                let (cells, glyph) = (checker.expr(&layer.cells), checker.expr(&layer.glyph));
                Ok((cells?, glyph?))
            })?;
        if !self.types.unify(&cells.ty, &Type::cell(2)) && !self.holds_cells(&cells) {
            let help = "a layer is written `cells: glyph`, and a cell is `(row, column)`";
            return self.refuse("a layer needs a cell, or a collection of cells", &[&cells], Some(help));
        }
        Ok(Layer { clauses, cells, glyph })
    }
}
