//! The harness's descriptors of a case's events, and the order in which they are closed.

use std::fs::File;
use std::ops::{Deref, DerefMut};

pub struct Descriptor<F = File> {
    pub event: usize,
    pub file: F,
    pub is_sibling: bool,
    /// The ring to drain when the descriptor becomes readable.
    pub wakes: Option<usize>,
}

/// Dropping the list closes every sibling before any leader. On some kernels, if an exec or a hotplug has removed a leader,
/// a sibling that outlives it uses its freed memory.
pub struct Descriptors<F = File>(Vec<Descriptor<F>>);

impl<F> Descriptors<F> {
    pub fn new() -> Self {
        Descriptors(Vec::new())
    }
}

impl<F> Drop for Descriptors<F> {
    fn drop(&mut self) {
        self.0.retain(|descriptor| !descriptor.is_sibling);
    }
}

impl<F> Deref for Descriptors<F> {
    type Target = Vec<Descriptor<F>>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<F> DerefMut for Descriptors<F> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::cell::RefCell;

    struct Noted<'a>(usize, &'a RefCell<Vec<usize>>);

    impl Drop for Noted<'_> {
        fn drop(&mut self) {
            self.1.borrow_mut().push(self.0);
        }
    }

    #[test]
    fn siblings_are_closed_before_leaders_wherever_they_stand() {
        let (closed, mut descriptors) = (RefCell::default(), Descriptors::new());
        for (event, is_sibling) in [false, true, true, false].into_iter().enumerate() {
            descriptors.push(Descriptor { event, file: Noted(event, &closed), is_sibling, wakes: None });
        }
        drop(descriptors);
        assert_eq!(closed.into_inner(), [1, 2, 0, 3]);
    }
}
