//! "Did you mean …?"

/// The candidate that `word` is most likely a misspelling of, if any is close. Of equally close ones, the first.
pub(crate) fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let letters = |text: &str| text.to_lowercase().chars().collect::<Vec<_>>();
    let word = letters(word);
    let most_edits = (word.len() / 3).min(3);
    let edits = |candidate| edits(&word, &letters(candidate), most_edits);
    let close = candidates.into_iter().filter_map(|candidate| Some((edits(candidate)?, candidate)));
    close.min_by_key(|&(edits, _)| edits).map(|(_, candidate)| candidate)
}

/// The letters to change, add, drop or swap with a neighbour, if there are at most `most`.
///
/// Each edit is tried at the first difference, so the time is linear. strsim's table takes the square of the length.
fn edits(a: &[char], b: &[char], most: usize) -> Option<usize> {
    if a.len().abs_diff(b.len()) > most {
        return None;
    }
    let shared = a.iter().zip(b).take_while(|(x, y)| x == y).count();
    let (a, b) = (&a[shared..], &b[shared..]);
    if a.is_empty() || b.is_empty() {
        return Some(a.len() + b.len());
    }
    let left = most.checked_sub(1)?;
    let swap = (a.get(1) == b.first() && b.get(1) == a.first()).then_some((2, 2));
    let skips = [(1, 1), (1, 0), (0, 1)].into_iter().chain(swap);
    Some(1 + skips.filter_map(|(i, j)| edits(&a[i..], &b[j..], left)).min()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_close_names_are_offered() {
        let offer = |word| nearest(word, ["y", "Maze", "mate", "target"]);
        assert_eq!([offer("maze"), offer("mave"), offer("traget")], [Some("Maze"), Some("Maze"), Some("target")]);
        assert_eq!([offer("x"), offer("start")], [None, None]);
    }

    #[test]
    fn edits_are_the_optimal_string_alignment_distance() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut word = || (0..random.usize(..8)).map(|_| random.char('a'..='c')).collect::<Vec<_>>();
        for _ in 0..20_000 {
            let (a, b) = (word(), word());
            let distance = strsim::osa_distance(&String::from_iter(&a), &String::from_iter(&b));
            assert_eq!(edits(&a, &b, 3), Some(distance).filter(|&it| it <= 3), "{a:?} {b:?}");
        }
    }
}
