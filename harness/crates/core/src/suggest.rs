//! Suggests the correct spelling of a name.

/// Returns the known name that `word` most likely misspells. Case is ignored.
pub fn closest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let most_edits = if word.len() < 6 { 1 } else { 2 };
    let near = known.into_iter().filter(|name| name.len().abs_diff(word.len()) <= most_edits);
    let distances = near.map(|name| (strsim::osa_distance(&word, &name.to_lowercase()), name));
    distances
        .filter(|&(distance, _)| distance <= most_edits)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, name)| name)
}
