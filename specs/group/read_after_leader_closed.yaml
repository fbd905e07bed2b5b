about: Once its leader is closed, a sibling's group read holds that sibling alone, and is no longer than that.
links: ["https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Fcore%3A+Fix+group+leader+use-after-free+after+sibling+detach"]
hazardous_before: ["6.1.185", "6.6.156", "6.12.105", "6.18.46", "7.1.10", "7.3"]

definitions:
  # A 64-byte attr for minor-faults:u with a group read format.
  - &faults { words: [0x4000000001, 5, 0, 0, 8, 0x60, 0, 0] }

events:
  leader: { event: dummy:u, start: open }

# These are raw calls, so that a read of the wrong length is a result.
workload:
  - map: { name: heap, size: 12K }
  - syscall: { call: perf_event_open, args: [*faults, 0, -1, { event: leader }, 0], name: sibling }
  - touch: heap
  - close: leader
  - syscall: { call: read, args: [{ result: sibling }, { words: [0, 0, 0, 0] }, 32], name: alone }

expect:
  - { calls: alone, is: { data.u64@0: 1, data.u64@8: 3 } }
  - { calls: alone, is: { result: 16 } }

known_bug:
  link: "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Fcore%3A+Fix+group+leader+use-after-free+after+sibling+detach"
  on: { kernel: "<6.1.185 || >=6.2, <6.12.105 || >=6.13, <7.3" }
  expect:
    - { calls: alone, is: { result: 24 } }
