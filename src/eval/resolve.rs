//! From a written domain, or an initial value, to a [`Domain`].

use super::machine::At;
use super::{Domain, Machine};
use crate::check::tree::{self, DomainKind, Expr, Extent};
use crate::problem::{Problem, Result};
use crate::value::{Axis, Type, Value};

impl Machine<'_> {
    /// Evaluates a domain's sizes and members. A size that is left open becomes 0.
    pub(crate) fn resolve(&mut self, domain: &tree::Domain) -> Result<Domain> {
        self.resolve_like(domain, None, 0)
    }

    /// The first index along a dimension, and how many there are unless that is left open.
    pub(crate) fn extent(&mut self, extent: &Extent) -> Result<(i64, Option<usize>)> {
        Ok(match extent {
            Extent::Open => (0, None),
            Extent::From(first) => (self.eval(first)?.int(), None),
            Extent::Length(length) => (0, Some(self.size(length)?)),
            Extent::Indices(expr) => {
                let indices = self.eval(expr)?;
                let axis = indices.as_axis().ok_or_else(|| {
                    let message = format!("{} can't be indices, as they are not consecutive", indices.quoted(&expr.ty));
                    Problem::puzzle(message).at(expr.span, "here").help("give a length or a range")
                })?;
                (axis.first, Some(axis.len))
            }
        })
    }

    /// Like `resolve`, but takes each open size from `like`, which lies `fills` levels of arrays or grids further in.
    pub(super) fn resolve_like(&mut self, domain: &tree::Domain, like: Option<&Value>, fills: usize) -> Result<Domain> {
        let own = like.filter(|_| fills == 0);
        let inner = |machine: &mut Self, item: &tree::Domain| {
            let like = own.map_or(like.cloned(), Value::first);
            machine.resolve_like(item, like.as_ref(), fills.saturating_sub(1)).map(Box::new)
        };
        Ok(match &domain.kind {
            DomainKind::Digit => Domain::Members(Value::Range(0, 10)),
            DomainKind::Members(expr) => match self.eval(expr)? {
                range @ Value::Range(..) => Domain::Members(range),
                collection => {
                    let mut members = collection.to_set(&self.budget).at(expr.span)?;
                    Domain::Any(domain.ty.clone()).reindex(&mut members, &self.budget)?;
                    Domain::Members(members)
                }
            },
            DomainKind::Tuple(parts) => {
                let parts = parts.iter().enumerate();
                let parts = parts.map(|(at, part)| self.resolve_like(part, own.map(|own| own.part(at)).as_ref(), 0));
                Domain::Tuple(parts.collect::<Result<_>>()?)
            }
            DomainKind::Array { extent, item, unordered, .. } => {
                let axis = self.axis(extent, own.map(Value::len), fills).at(domain.span)?;
                Domain::Array { axis, item: inner(self, item)?, unordered: *unordered }
            }
            DomainKind::Grid { extents, item } => {
                let axes = extents.iter().enumerate();
                let axes = axes.map(|(at, extent)| self.axis(extent, own.map(|own| own.as_grid().axes[at].len), fills));
                Domain::Grid { axes: axes.collect::<Result<_>>().at(domain.span)?, item: inner(self, item)? }
            }
            DomainKind::List { most, item } => Domain::List { most: self.size(most)?, item: inner(self, item)? },
            DomainKind::Set(item) => Domain::Set(inner(self, item)?),
            DomainKind::Any
            | DomainKind::Word
            | DomainKind::Line
            | DomainKind::Lines { .. }
            | DomainKind::Picture { .. } => Domain::Any(domain.ty.clone()),
        })
    }

    fn axis(&mut self, extent: &Extent, len_of_initial: Option<usize>, fills: usize) -> Result<Axis> {
        let (first, len) = self.extent(extent)?;
        if len.is_none() && fills > 0 {
            return Err(Problem::puzzle("one value can't fill an array or grid of no size")
                .help("write the size, as in `array[3] of int`"));
        }
        let len = len.or(len_of_initial).unwrap_or(0);
        match first.checked_add_unsigned(len as u64) {
            Some(_) => Ok(Axis { first, len }),
            None => Err(crate::builtins::overflow(format_args!("the index {first} + {len}"))),
        }
    }

    pub(crate) fn size(&mut self, expr: &Expr) -> Result<usize> {
        let size = self.eval(expr)?.int();
        size.try_into()
            .map_err(|_| Problem::puzzle(format!("a size can't be negative, but this is {size}")).at(expr.span, "here"))
    }
}

impl Domain {
    /// The domain of a field that has none written: any value with the shape and indices that `examples` share.
    pub(super) fn shaped_like(examples: &[Value], ty: &Type) -> Self {
        let of_items = |item: &Type| {
            let is_flat = item.item().is_none() && !matches!(item, Type::Tuple(_));
            let items: Vec<Value> = if is_flat { vec![] } else { examples.iter().flat_map(Value::iter).collect() };
            Box::new(Self::shaped_like(&items, item))
        };
        match (ty, examples) {
            (Type::Tuple(types), _) => {
                let parts = |at: usize| examples.iter().map(|example| example.part(at)).collect::<Vec<_>>();
                Self::Tuple(types.iter().enumerate().map(|(at, ty)| Self::shaped_like(&parts(at), ty)).collect())
            }
            (Type::Array(item), [first, rest @ ..]) if rest.iter().all(|other| other.len() == first.len()) => {
                Self::Array { axis: first.axis(), item: of_items(item), unordered: false }
            }
            (Type::Grid(item, _), [first, rest @ ..])
                if rest.iter().all(|other| other.as_grid().axes == first.as_grid().axes) =>
            {
                Self::Grid { axes: first.as_grid().axes.clone(), item: of_items(item) }
            }
            _ => Self::Any(ty.clone()),
        }
    }
}
