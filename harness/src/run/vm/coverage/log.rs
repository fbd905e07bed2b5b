//! Reads QEMU's log of translated blocks.

use std::ops::Range;

/// Returns the address range of each block. QEMU lists instructions if it was built with a disassembler, and bytes
/// otherwise.
pub fn blocks(log: &str) -> Vec<Range<u64>> {
    let block = |text: &str| {
        let mut range: Option<Range<u64>> = None;
        for (head, rest) in text.lines().filter_map(|line| line.split_once(':')) {
            if let Some(address) = head.strip_prefix("0x").and_then(|hex| u64::from_str_radix(hex, 16).ok()) {
                range.get_or_insert(address..address).end = address.saturating_add(u64::from(!rest.trim().is_empty()));
            } else if let (Some(range), "OBJD-T") = (&mut range, head) {
                range.end = range.end.saturating_add(rest.trim().len() as u64 / 2);
            }
        }
        range
    };
    log.split("\nIN:").filter_map(block).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn both_forms_of_the_log_are_read() {
        let listed =
            "---\nIN: \n0xff10:  55  pushq %rbp\n0xff11:  65 8b  movl %gs:4, %eax\n\n---\nIN: \n0xff40:  c3  retq\n";
        assert_eq!(super::blocks(listed), [0xff10..0xff12, 0xff40..0xff41]);
        let dumped = "---\nIN: \n0xff10:  \nOBJD-T: 554889\nOBJD-T: e5\n\n---\nIN: \n0xff40:  \nOBJD-T: c3\n";
        assert_eq!(super::blocks(dumped), [0xff10..0xff14, 0xff40..0xff41]);
    }
}
