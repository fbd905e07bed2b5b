//! Each record gets an arrival number, which follows the order in which records were written.

/// This many numbers are left free before each AUX record, for the samples in the part of the trace that it covers.
pub const ROOM_FOR_TRACE: u64 = 1 << 30;
const ROOM_FOR_DUMP: u64 = 1 << 32;

#[derive(Default)]
pub struct Arrivals {
    next: u64,
    /// The next number for a dump of a backward ring. It counts down, since a file holds such a dump newest first.
    backward: Option<u64>,
}

impl Arrivals {
    #[inline]
    pub fn next(&mut self) -> u64 {
        self.after(0)
    }

    /// Returns the next number, with `room` left free before it.
    #[inline]
    pub fn after(&mut self, room: u64) -> u64 {
        let number = self.next.wrapping_add(room);
        self.next = number.wrapping_add(1);
        number
    }

    /// Skips numbers that the caller has assigned itself.
    pub fn skip(&mut self, count: u64) {
        self.next = self.next.wrapping_add(count);
    }

    /// Reserves `count` numbers, and returns the first.
    pub fn take(&mut self, count: u64) -> u64 {
        let first = self.next;
        self.skip(count);
        first
    }

    pub fn next_backward(&mut self) -> u64 {
        let number = self.backward.unwrap_or_else(|| self.after(ROOM_FOR_DUMP));
        self.backward = Some(number.wrapping_sub(1));
        number
    }

    pub fn end_round(&mut self) {
        self.backward = None;
    }
}
