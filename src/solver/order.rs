//! The order in which states are shown: ascending in their fields, with bags sorted.
//!
//! The order of a search depends on its threads and on the encoding, so nothing that is printed may follow it.

use super::Job;
use crate::compile::Table;
use crate::problem::Result;
use crate::search::Space;
use crate::value::Value;

/// The same packed states, in ascending order.
pub(super) fn ascending(job: &Job, table: &Table, states: &[u64]) -> Result<Vec<u64>> {
    let (words, machine) = (table.words(), job.machine());
    job.budget.reserve(size_of_val(states) + states.len() / words * 3 * size_of::<usize>())?;
    // Decoded states would take ten times the memory of these keys.
    let (mut keys, mut spans) = (Vec::new(), Vec::with_capacity(states.len() / words));
    for (position, state) in states.chunks_exact(words).enumerate() {
        job.budget.poll()?;
        let start = keys.len();
        machine.canonical(table.decode(state)).iter().for_each(|field| write_key(field, &mut keys));
        spans.push((start..keys.len(), position));
    }
    spans.sort_unstable_by(|a, b| keys[a.0.clone()].cmp(&keys[b.0.clone()]));
    Ok(spans.iter().flat_map(|(_, position)| &states[position * words..][..words]).copied().collect())
}

/// Appends bytes whose order is that of the values of one type.
fn write_key(value: &Value, key: &mut Vec<u8>) {
    const END: u8 = 0;
    const COLLECTION: u8 = 1;
    const ZERO: u8 = 128;
    match value {
        &Value::Int(int) => {
            let length = (i64::BITS - int.max(!int).leading_zeros()).div_ceil(8) as u8;
            key.push(if int < 0 { ZERO - 1 - length } else { ZERO + length });
            key.extend(&int.to_be_bytes()[usize::from(8 - length)..]);
        }
        Value::Pair(..) | Value::Tuple(_) => value.parts().for_each(|part| write_key(&part, key)),
        _ => {
            key.push(COLLECTION);
            value.iter().for_each(|item| write_key(&item, key));
            key.push(END);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_ascend_as_values_do() {
        let ints = [i64::MIN, -257, -256, -2, -1, 0, 1, 255, 256, i64::MAX].map(Value::Int).to_vec();
        let array = |items: &[i64]| Value::array(items.iter().map(|&item| Value::Int(item)));
        let nested = [&[][..], &[array(&[])], &[array(&[]), array(&[-5])], &[array(&[0])], &[array(&[0, -1])]];
        for values in [ints, nested.map(|items| Value::array(items.iter().cloned())).to_vec()] {
            let key = |value| {
                let mut key = vec![];
                write_key(value, &mut key);
                key
            };
            assert!(values.is_sorted() && values.iter().map(key).is_sorted_by(|a, b| a < b));
        }
    }
}
