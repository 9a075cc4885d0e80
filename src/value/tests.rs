//! Each way of storing a value is tested against the standard library's collections.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::bitmap::Bitmap;
use crate::limits::Budget;

type Cells = BTreeSet<(i64, i64)>;

fn cells_of(set: &Set) -> Vec<(i64, i64)> {
    set.iter().map(|cell| cell.pair()).collect()
}

/// A set of cells in each kind of storage, with its members.
fn stored_cells() -> impl Strategy<Value = (Set, Cells)> {
    let axis = |most: usize| (-3..3i64, 0..most, prop_oneof![5 => Just(0), 1 => Just(70), 1 => Just(1 << 40)]);
    (axis(5), axis(140), 0..4, 0..=8u64, any::<u64>()).prop_map(|(rows, columns, storage, density, salt)| {
        let [rows, columns] = [rows, columns].map(|(first, len, far)| Axis { first: first + far, len });
        let whole = Set::Cells { rows, columns, bits: None };
        let is_kept = |&(row, column): &(i64, i64)| {
            storage == 0 || ((row * 997 + column) as u64).wrapping_mul(salt | 1) >> 61 < density
        };
        let members: Cells = cells_of(&whole).into_iter().filter(is_kept).collect();
        let values = || members.iter().map(|&(row, column)| Value::Pair(row, column));
        let listed = Set::new(values().rev().collect());
        let set = match storage {
            0 => whole,
            1 => Set::cells(rows, columns, listed.mask(rows, columns, &Budget::default()).unwrap().into_owned()),
            2 => Set::Tree(values().collect()),
            _ => listed,
        };
        (set, members)
    })
}

fn int() -> impl Strategy<Value = i64> {
    prop_oneof![6 => 0..4i64, 1 => Just(255), 1 => Just(256), 1 => Just(-1), 1 => Just(1 << 31), 1 => Just(i64::MIN)]
}

fn values_of_one_type() -> impl Strategy<Value = Vec<Value>> {
    let several = |value: BoxedStrategy<Value>| prop::collection::vec(value, 1..100);
    prop_oneof![
        several(int().prop_map(Value::Int).boxed()),
        several(
            (-9..9i64, 0..3i64, 0..1i64 << 40)
                .prop_map(|parts| Value::tuple(<[i64; 3]>::from(parts).map(Value::Int)))
                .boxed()
        ),
        several((int(), int()).prop_map(|(a, b)| Value::Pair(a, b)).boxed()),
        several(
            (int(), int(), "[aé]{0,2}")
                .prop_map(|(a, b, c)| Value::tuple([Value::Pair(a, b), Value::string(&c)]))
                .boxed()
        ),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 600, ..ProptestConfig::default() })]

    #[test]
    fn set_algebra_is_the_same_in_any_storage((left, ours) in stored_cells(), (right, theirs) in stored_cells()) {
        let budget = Budget::default();
        for (operation, expected) in [
            (SetOperation::Union, &ours | &theirs),
            (SetOperation::Intersection, &ours & &theirs),
            (SetOperation::Difference, &ours - &theirs),
            (SetOperation::SymmetricDifference, &ours ^ &theirs),
        ] {
            let mut result = Arc::new(left.clone());
            Set::update(&mut result, operation, &right, &budget).unwrap();
            prop_assert_eq!(cells_of(&result), Vec::from_iter(expected.clone()));
            prop_assert_eq!(result.len(), expected.len());
            prop_assert_eq!(result.last().map(|cell| cell.pair()), expected.last().copied());
            prop_assert_eq!(result.is_subset(&left, &budget).unwrap(), expected.is_subset(&ours));
        }
        prop_assert_eq!(left.is_subset(&right, &budget).unwrap(), ours.is_subset(&theirs));
        prop_assert!(theirs.iter().all(|&(r, c)| left.contains(&Value::Pair(r, c)) == ours.contains(&(r, c))));
        let (left, hasher) = (Value::from(left), RandomState::new());
        prop_assert_eq!(hasher.hash_one(&left), hasher.hash_one(Value::set(left.iter())));
        prop_assert_eq!(left.cmp(&right.into()), ours.cmp(&theirs));
    }

    #[test]
    fn items_behave_as_a_vector(mut values in values_of_one_type(), position in 0..12usize) {
        let (mut items, position) = (Items::from_iter(values[..1].to_vec()), position % values.len());
        items.append(&values[1..].iter().cloned().collect());
        items.set(0, values[position].clone());
        values[0] = values[position].clone();
        prop_assert_eq!(&items.iter().collect::<Vec<_>>(), &values);
        let last = &values[values.len() - 1];
        prop_assert_eq!(items.position(last), values.iter().position(|value| value == last));
        items.sort();
        items.dedup();
        prop_assert!(items.iter().eq(BTreeSet::from_iter(values.clone())));
        prop_assert!(values.iter().all(|value| items.get(items.search(value).unwrap()) == *value));
    }

    #[test]
    fn bytes_are_found_in_blocks_as_one_by_one(
        bytes in prop::collection::vec(prop_oneof![30 => Just(b'.'), 1 => any::<u8>()], 0..600),
        wanted in prop::collection::btree_set(prop_oneof![Just(b'.'), Just(0), Just(255), any::<u8>()], 0..6),
        columns in 1..200usize,
    ) {
        let set = ByteSet::ascending(wanted.clone());
        prop_assert_eq!(set.first_inside(&bytes), bytes.iter().position(|byte| wanted.contains(byte)));
        prop_assert_eq!(set.first_outside(&bytes), bytes.iter().position(|byte| !wanted.contains(byte)));
        prop_assert!(ByteSet::of(&bytes.repeat(9)).iter().eq(BTreeSet::from_iter(bytes.clone())));
        let mut bits = Bitmap::empty(bytes.len() / columns, columns);
        set.mark(&bytes, &mut bits);
        let expected = (0..bits.rows * columns).filter(|&at| wanted.contains(&bytes[at]));
        prop_assert!(bits.ones().eq(expected.map(|at| (at / columns, at % columns))));
    }

    #[test]
    fn a_flood_by_words_reaches_what_single_steps_do((set, mut open) in stored_cells(), stride in 1..300usize) {
        let Some((rows, columns)) = set.rectangle() else { return Ok(()) };
        let budget = Budget::default();
        let starts = Set::new(Set::Cells { rows, columns, bits: None }.iter().step_by(stride).collect());
        let [bits, seeds] = [&set, &starts].map(|set| set.mask(rows, columns, &budget).unwrap());
        let (mut pending, mut reached) = (cells_of(&starts), Cells::new());
        while let Some((row, column)) = pending.pop() {
            if open.remove(&(row, column)) {
                reached.insert((row, column));
                pending.extend([(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)]);
            }
        }
        prop_assert_eq!(cells_of(&Set::cells(rows, columns, bits.flood(&seeds))), Vec::from_iter(reached));
    }
}

#[test]
fn an_array_is_its_items_whatever_its_indices_or_storage() {
    let same = [Value::range(1, 3), Items::Bytes(vec![1, 2]).into(), Value::array_from(7, Items::Wide(vec![1, 2]))];
    let hasher = RandomState::new();
    assert!(same.iter().all(|value| *value == same[0] && hasher.hash_one(value) == hasher.hash_one(&same[0])));
    assert_eq!(Value::range(5, 2), Value::range(0, 0));
    assert!(Value::range(5, 5) < Value::range(0, 1) && Value::range(0, 1) < Value::range(0, 2));
}

#[test]
fn many_close_cells_become_a_bitmap() {
    let cells: Vec<_> = (0..4000).map(|at| (at / 50 - 9, at % 50 * 2)).collect();
    let set = Set::new(cells.iter().map(|&(row, column)| Value::Pair(row, column)).collect());
    assert!(matches!(set, Set::Cells { .. }));
    assert_eq!(cells_of(&set), cells);
}

#[test]
fn a_quoted_value_is_one_short_line() {
    assert_eq!(Value::string("a\n\"\u{1b}").quoted(&Type::string()), r#""a\n\"\u{1b}""#);
    let huge =
        Value::from(Set::Cells { rows: Axis::from_zero(1 << 30), columns: Axis::from_zero(1 << 30), bits: None });
    let text = huge.quoted(&Type::Set(Type::cell(2).into()));
    assert!(text.starts_with("{(0, 0), (0, 1), ") && text.ends_with(", …}") && text.len() < 140, "{text}");
}

#[test]
fn sorting_and_printing_can_be_stopped() {
    let allowance = crate::limits::Allowance::default();
    let budget = Budget::new(allowance.clone());
    let scrambled = |make: fn(i64) -> Value| (0..50_021).map(|n| make(n * 7919 % 50_021)).collect::<Items>();
    let makers: [fn(i64) -> Value; 2] = [Value::Int, |n| Value::tuple([Value::Int(n << 40), Value::Int(-n << 40)])];
    for make in makers {
        let mut items = scrambled(make);
        items.sort_within(Some(&budget)).unwrap();
        assert!(items.iter().eq((0..50_021).map(make)));
    }
    allowance.cancel.cancel();
    assert!(makers.iter().all(|&make| scrambled(make).sort_within(Some(&budget)).is_err()));
    let numbers = Value::from(scrambled(Value::Int));
    assert!(numbers.print_to(&mut String::new(), &Type::Array(Type::Int.into()), &budget).is_err());
}
