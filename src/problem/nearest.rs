//! "Did you mean …?"

/// The candidate that `word` is most likely a misspelling of, if any is close. Of equally close ones, the first.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let most_edits = (word.chars().count() / 3).min(3);
    candidates
        .into_iter()
        .filter(|candidate| candidate.chars().count().abs_diff(word.chars().count()) <= most_edits)
        .map(|candidate| (strsim::osa_distance(&word, &candidate.to_lowercase()), candidate))
        .filter(|&(edits, _)| edits <= most_edits)
        .min_by_key(|&(edits, _)| edits)
        .map(|(_, candidate)| candidate)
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
}
