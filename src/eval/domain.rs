//! Domains whose sizes and members are known.

use std::sync::Arc;

use crate::limits::{Budget, STATE_ITEMS};
use crate::problem::Result;
use crate::value::{Axis, Items, Set, Type, Value};

/// The values that a field may hold, or an item of the input may have.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Domain {
    /// Any value of the type. For a field with no written domain this may be a set, or arrays of several shapes.
    Any(Type),
    /// The members of a `Value::Range` or a `Value::Set`.
    Members(Value),
    Tuple(Vec<Domain>),
    Array {
        axis: Axis,
        item: Box<Domain>,
        unordered: bool,
    },
    Grid {
        axes: Vec<Axis>,
        item: Box<Domain>,
    },
    List {
        most: usize,
        item: Box<Domain>,
    },
    Set(Box<Domain>),
}

impl Domain {
    /// Whether a value of the domain's type is one of its values. An array's own indices make no difference.
    #[inline]
    pub(crate) fn contains(&self, value: &Value) -> bool {
        match self {
            Self::Any(_) => true,
            Self::Members(members) => members.contains(value),
            _ => self.contains_compound(value),
        }
    }

    fn contains_compound(&self, value: &Value) -> bool {
        let all_in = |item: &Domain| matches!(item, Self::Any(_)) || value.iter().all(|each| item.contains(&each));
        match self {
            Self::Any(_) | Self::Members(_) => self.contains(value),
            Self::Tuple(parts) => parts.iter().zip(value.parts()).all(|(part, value)| part.contains(&value)),
            Self::Array { axis, item, .. } => value.len() == axis.len && all_in(item),
            Self::Grid { axes, item } => {
                axes.iter().zip(&value.as_grid().axes).all(|(ours, theirs)| ours.len == theirs.len) && all_in(item)
            }
            Self::List { most, item } => value.len() <= *most && all_in(item),
            Self::Set(item) => all_in(item),
        }
    }

    /// The domain as a puzzle would write it, cut short if it is long. `ty` is the type of its values.
    pub(crate) fn describe(&self, ty: &Type) -> String {
        let of = |item: &Domain| item.describe(ty.item().unwrap_or(ty));
        let extent = |axis: &Axis| if axis.first == 0 { axis.len.to_string() } else { axis.to_string() };
        match (self, ty) {
            (Self::Members(range @ Value::Range(..)), _) => range.quoted(&Type::Array(Arc::new(ty.clone()))),
            (Self::Members(set), _) => match set.as_set() {
                Set::Cells { rows, columns, bits: None } => format!("cells({}, {})", extent(rows), extent(columns)),
                _ if *ty == Type::Char => set.quoted(&Type::string()),
                _ => set.quoted(&Type::Set(Arc::new(ty.clone()))),
            },
            (Self::Tuple(parts), Type::Tuple(types)) => {
                let parts: Vec<String> = parts.iter().zip(types.iter()).map(|(part, ty)| part.describe(ty)).collect();
                format!("({})", parts.join(", "))
            }
            (Self::Array { axis, item, unordered }, _) => {
                format!("{}array[{}] of {}", if *unordered { "unordered " } else { "" }, extent(axis), of(item))
            }
            (Self::Grid { axes, item }, _) => {
                format!("grid[{}] of {}", axes.iter().map(extent).collect::<Vec<_>>().join(", "), of(item))
            }
            (Self::List { most, item }, _) => format!("list[{most}] of {}", of(item)),
            (Self::Set(item), _) => format!("set of {}", of(item)),
            (Self::Any(_) | Self::Tuple(_), _) => ty.to_string(),
        }
    }

    /// How many scalars the domain's arrays, grids and lists make room for.
    pub(super) fn weight(&self) -> usize {
        match self {
            Self::Any(_) | Self::Members(_) | Self::Set(_) => 1,
            Self::Tuple(parts) => parts.iter().map(Self::weight).fold(0, usize::saturating_add),
            Self::Array { axis: Axis { len, .. }, item, .. } | Self::List { most: len, item } => {
                item.weight().saturating_mul(*len).max(1)
            }
            Self::Grid { axes, item } => {
                axes.iter().map(|axis| axis.len.max(1)).fold(item.weight(), usize::saturating_mul)
            }
        }
    }

    /// Gives each array and grid in a value the indices that the domain names for it, or else those from 0.
    /// Equal states then behave alike, whichever arrays were assigned to them.
    pub(crate) fn reindex(&self, value: &mut Value, budget: &Budget) -> Result<()> {
        if !self.has_indices_of(value) {
            *value = self.reindexed(value, budget)?;
        }
        Ok(())
    }

    fn has_indices_of(&self, value: &Value) -> bool {
        let own = match value {
            Value::Int(_) | Value::Pair(..) | Value::Map(_) => return true,
            Value::Tuple(parts) => {
                return parts.iter().enumerate().all(|(at, part)| self.inner(at).has_indices_of(part));
            }
            Value::Grid(grid) => grid.axes.iter().enumerate().all(|(at, axis)| axis.first == self.first_index(at)),
            // A range is listed, so that a message shows a state alike however it was reached.
            Value::Range(..) if value.len() <= STATE_ITEMS => false,
            Value::Range(..) | Value::Array(_) => value.axis().first == self.first_index(0),
            Value::Set(_) => true,
        };
        own && (value.has_flat_items() || value.iter().all(|item| self.inner(0).has_indices_of(&item)))
    }

    fn reindexed(&self, value: &Value, budget: &Budget) -> Result<Value> {
        let items = || {
            value.items(budget)?.iter().map(|item| self.inner(0).reindexed(&item, budget)).collect::<Result<Items>>()
        };
        Ok(match value {
            Value::Int(_) | Value::Pair(..) | Value::Map(_) => value.clone(),
            Value::Tuple(parts) => {
                let parts = parts.iter().enumerate().map(|(at, part)| self.inner(at).reindexed(part, budget));
                Value::tuple(parts.collect::<Result<Vec<_>>>()?)
            }
            Value::Grid(grid) => {
                let axes =
                    grid.axes.iter().enumerate().map(|(at, axis)| Axis { first: self.first_index(at), len: axis.len });
                Value::grid(axes.collect(), items()?)
            }
            Value::Range(..) | Value::Array(_) => Value::array_from(self.first_index(0), items()?),
            Value::Set(_) => Set::Sorted(items()?).into(),
        })
    }

    pub(crate) fn first_index(&self, dimension: usize) -> i64 {
        match self {
            Self::Array { axis, .. } => axis.first,
            Self::Grid { axes, .. } => axes[dimension].first,
            _ => 0,
        }
    }

    /// The domain of an item, or of one part of a tuple, which gives the indices of any arrays inside it.
    pub(crate) fn inner(&self, part: usize) -> &Self {
        match self {
            Self::Tuple(parts) => &parts[part],
            Self::Array { item, .. } | Self::Grid { item, .. } | Self::List { item, .. } | Self::Set(item) => item,
            Self::Any(_) | Self::Members(_) => self,
        }
    }
}
