about: A hit that sends a signal counts once, and the instruction runs when the handler returns.
since: "5.13"
requires: [aarch64]

matrix:
  kind: { watchpoint: "mem:heap/8:w:u", breakpoint: "mem:store.access8:x:u" }

# At period 1, a kernel with the bug would never get past the instruction.
events:
  hits: { event: $kind, period: 2, sigtrap: true, remove_on_exec: true }

workload:
  - map: { name: heap, size: 1 page, populate: true }
  - store: { region: heap, width: 8, times: 5 }

expect:
  - { counter: hits, is: { value: 5 } }
  - { signals: SIGTRAP, count: 2 }

known_bug:
  bug: arm64-signal-repeats-breakpoint-hit
  expect:
    - { counter: hits, is: { value: 9 } }
    - { signals: SIGTRAP, count: 4 }

snapshot: none
