about: A group may grow until a read of its leader would take more than 16K.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Fix+perf_event_validate_size%28%29"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Fix+u16+overflows"
since: "6.7"
hazardous_before: ["5.10.204", "6.1.68", "6.6.7", "6.7"]

definitions:
  # A 64-byte attr for dummy:u, with the leader's read format.
  - &sibling [{ words: [0x4000000001, 9, 0, 0, 0x1d, 0x60, 0, 0] }, 0, -1, { event: leader }, 0]
  - &plain_sibling [{ words: [0x4000000001, 9, 0, 0, 0, 0x60, 0, 0] }, 0, -1, { event: leader }, 0]

events:
  # 16 bytes, and 24 for each of 682 members, make exactly 16K.
  leader: { event: dummy:u, read: [group, time_enabled, id, lost], start: disabled }

workload:
  - repeat: { times: 681, steps: [syscall: { call: perf_event_open, args: *sibling }] }
  - syscall: { call: perf_event_open, args: *sibling, fails: E2BIG }
  - syscall: { call: perf_event_open, args: *plain_sibling, fails: E2BIG }
  - read: { event: leader, size: 16K }

expect:
  - reads: leader
    is: { nr: 682, bytes: 16K }
