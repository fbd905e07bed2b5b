//! Spends a while in generic code, closures and the allocator.

use std::collections::BTreeMap;

fn main() {
    for round in 0..300u64 {
        let mut counts = BTreeMap::<String, u64>::new();
        (0..5000).for_each(|number| *counts.entry(format!("{:x}", number * round % 997)).or_default() += 1);
        let mut sorted = Vec::from_iter(counts);
        sorted.sort_by_key(|(word, count)| (*count, word.len()));
        std::hint::black_box(sorted);
    }
}
