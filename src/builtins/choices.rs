//! Every way of choosing from a collection.

use super::Shape::{Array, Collection, Int, Set, T};
use super::{Builtin, Call};
use crate::limits::CHOICE_ITEMS;
use crate::problem::{Problem, Result};
use crate::value::{self, Items, Value};

pub(super) const FAMILY: &[Builtin] = &[
    Builtin {
        name: "subsets",
        parameters: &[("xs", Collection(&T)), ("sizes", Collection(&Int))],
        returns: Array(&Set(&T)),
        docs: "Every subset that has one of these sizes: by size, and then lexicographically.",
        example: ("join(subsets(1..=3, 1..=2), \", \")", "1, 2, 3, 1 2, 1 3, 2 3"),
        run: |call| subsets(call, &call[1]),
    },
    Builtin {
        name: "subsets",
        parameters: &[("xs", Collection(&T)), ("size", Int)],
        returns: Array(&Set(&T)),
        docs: "Every subset of this size, in lexicographic order.",
        example: ("join(subsets(\"abc\", 2), \", \")", "a b, a c, b c"),
        run: |call| subsets(call, &Value::array([call[1].clone()])),
    },
    Builtin {
        name: "product",
        parameters: &[("xs", Collection(&T)), ("n", Int)],
        returns: Array(&Array(&T)),
        docs: "Every array of `n` items of `xs`, with the last place varying fastest.",
        example: ("product(\"ab\", 2)", "aa ab ba bb"),
        run: product,
    },
];

/// About what one small set or array takes, with its place in the result.
const BYTES_A_CHOICE: usize = 160;

fn subsets(call: &Call, sizes: &Value) -> Result<Value> {
    let set = call[0].to_set(call.budget)?;
    let members = set.items(call.budget)?;
    let sizes: Vec<usize> = (0..=members.len()).filter(|&size| sizes.contains(&Value::Int(size as i64))).collect();
    let counts = sizes.iter().map(|&size| (binomial(members.len(), size), size));
    admit("subsets", counts, call)?;
    let mut subsets = Items::default();
    for size in sizes {
        let mut chosen: Vec<usize> = (0..size).collect();
        loop {
            add_choice(&mut subsets, value::Set::Sorted(pick(&members, &chosen)).into(), call)?;
            let Some(place) = (0..size).rfind(|&place| chosen[place] < members.len() - size + place) else { break };
            let next = chosen[place] + 1;
            chosen[place..].iter_mut().zip(next..).for_each(|(position, next)| *position = next);
        }
    }
    Ok(subsets.into())
}

fn product(call: &Call) -> Result<Value> {
    let Ok(length) = usize::try_from(call[1].int()) else {
        return Err(Problem::puzzle(format!("an array can't have {} items", call[1].int())));
    };
    let count = call[0].len().saturating_pow(length.min(64) as u32);
    admit("product", [(count, length)].into_iter(), call)?;
    let mut arrays = Items::default();
    if count > 0 {
        let members = call[0].items(call.budget)?;
        let mut chosen = vec![0; length];
        loop {
            add_choice(&mut arrays, pick(&members, &chosen).into(), call)?;
            let Some(place) = chosen.iter().rposition(|&position| position + 1 < members.len()) else { break };
            chosen[place] += 1;
            chosen[place + 1..].fill(0);
        }
    }
    Ok(arrays.into())
}

fn pick(members: &Items, positions: &[usize]) -> Items {
    positions.iter().map(|&position| members.get(position)).collect()
}

fn add_choice(choices: &mut Items, choice: Value, call: &Call) -> Result<()> {
    choices.push(choice);
    if choices.len().is_multiple_of(1024) { call.budget.poll() } else { Ok(()) }
}

/// Refuses a result that is too large, given how many choices it has of each size.
fn admit(function: &str, counts: impl Iterator<Item = (usize, usize)>, call: &Call) -> Result<()> {
    let (mut choices, mut items) = (0usize, 0usize);
    for (count, size) in counts {
        choices = choices.saturating_add(count);
        items = items.saturating_add(count.saturating_mul(size.max(1)));
        if items > CHOICE_ITEMS {
            return Err(Problem::limit(format!("`{function}` would list more than {CHOICE_ITEMS} items in all"))
                .help("make the choice over several moves, one item in each"));
        }
    }
    call.budget.reserve(choices * BYTES_A_CHOICE + items)
}

/// In how many ways `k` of `n` things can be chosen, or `usize::MAX` if that is about as many or more.
fn binomial(n: usize, k: usize) -> usize {
    (0..k.min(n - k))
        .try_fold(1usize, |ways, taken| Some(ways.checked_mul(n - taken)? / (taken + 1)))
        .unwrap_or(usize::MAX)
}
