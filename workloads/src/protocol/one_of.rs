//! A few numbers, any of which is right: the errnos of a call, or the wait statuses of a task.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct OneOf([i32; OneOf::MOST]);

impl OneOf {
    pub const MOST: usize = 4;

    pub const fn only(number: i32) -> OneOf {
        OneOf([number; OneOf::MOST])
    }

    /// Returns `None` if the list is empty or too long.
    pub fn new(numbers: &[i32]) -> Option<OneOf> {
        let mut all = [*numbers.last()?; OneOf::MOST];
        all.get_mut(..numbers.len())?.copy_from_slice(numbers);
        Some(OneOf(all))
    }

    pub fn contains(self, number: i32) -> bool {
        self.0.contains(&number)
    }

    /// Returns the numbers as they were listed.
    pub fn numbers(&self) -> impl Iterator<Item = i32> {
        self.0.chunk_by(i32::eq).map(|run| run[0])
    }
}
