about: An open that exceeds the limit on file descriptors fails with EMFILE, and the events that are already open keep counting.

events:
  faults: minor-faults:u
  one_more: { event: dummy:u, fails: EMFILE }

workload:
  - map: { name: heap, size: 2 pages }
  - syscall: { call: setrlimit, args: [7, { words: [0, 0] }] } # RLIMIT_NOFILE
  - open: one_more
  - touch: heap

expect:
  - { counter: faults, is: { value: 2 } }
