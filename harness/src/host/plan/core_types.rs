//! Chooses the CPUs of a hybrid machine that a case runs on.

use crate::host::lookup::LookedUp;

/// Returns the CPUs of the core types that count these events, or `None` if no event is tied to a core type. The types
/// are interleaved in the order that the events name them, so the spec's CPU 0 has the first type and its CPU 1 has the
/// second.
pub(super) fn cpus(events: &[LookedUp]) -> Option<Vec<u32>> {
    let mut types: Vec<&Vec<u32>> = Vec::new();
    for cpus in events.iter().filter_map(|event| event.cpus.as_ref()) {
        if !types.contains(&cpus) {
            types.push(cpus);
        }
    }
    let most = types.iter().map(|cpus| cpus.len()).max()?;
    Some((0..most).flat_map(|turn| types.iter().filter_map(move |cpus| cpus.get(turn).copied())).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn core_types_take_turns() {
        let on = |cpus: &[u32]| LookedUp { cpus: Some(cpus.to_vec()), ..LookedUp::default() };
        assert_eq!(cpus(&[LookedUp::default()]), None);
        assert_eq!(cpus(&[on(&[4, 5]), LookedUp::default(), on(&[4, 5])]), Some(vec![4, 5]));
        assert_eq!(cpus(&[on(&[4, 5]), on(&[0, 1, 2]), on(&[4, 5])]), Some(vec![4, 0, 5, 1, 2]));
    }
}
