about: An open past the limit on descriptors fails with EMFILE, and the events that are open go on.

events:
  faults: minor-faults:u
  one_more: { event: dummy:u, fails: EMFILE }

workload:
  - map: { name: heap, size: 8K }
  - syscall: { call: 160, args: [7, { words: [0, 0] }] } # setrlimit(RLIMIT_NOFILE)
  - open: one_more
  - touch: heap

expect:
  - { counter: faults, is: { value: 2 } }
