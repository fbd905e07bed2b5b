about: An open that fails at its last checks releases its file descriptor and its breakpoint slot, and leaves the group unchanged.
requires: [four_watchpoints]
use: ../breakpoint/shared.yaml
per_arch: $rivals

setup: [map: { name: cell, size: 1 page }]

events:
  leader: { event: dummy:u, read: [group], ring: none }
  pinned: { event: $arch.first, group: leader, pinned: true, fails: EINVAL }
  bad_clock: { event: $arch.first, clockid: 12, fails: EINVAL }
  no_ring: { event: $arch.first, group: leader, flags: [fd_output], ring: none, fails: EINVAL }
  every_slot: { event: $arch.first, copies: 4 }

workload:
  - syscall: { call: dup, args: [{ event: leader }], name: lowest }
  - syscall: { call: close, args: [{ result: lowest }] }
  - open: [pinned, bad_clock, no_ring]
  - syscall: { call: dup, args: [{ event: leader }], name: lowest_again }
  - open: every_slot
  - $arch.hit_first

expect:
  - { calls: lowest_again, is: { result: lowest.result } }
  - { counter: leader, is: { nr: 1 } }
  - { counter: every_slot, is: { value: 4 } }
