about: With -g, the caller of the sampled function is shown once, though perf on AArch64 also finds it in the link register.
requires: [aarch64]

recorder: perf record --no-bpf-event -e page-faults/name=faults/u -c 1 -d -g -- <workload>
readers:
  lines: perf script -F addr,ip,sym

workload:
  - map: { name: heap, size: 1 page }
  - touch: { region: heap, depth: 2 }

expect:
  - { samples: { addr: heap }, is: { callchain: [USER, touch, frame2, frame1, enter], regs_user.lr: frame2.indirectly_called } }
  - { printed: { by: lines, addr: heap }, is: { callchain_symbols: [touch, frame2, frame1, enter] } }

known_bug:
  bug: perf-arm64-repeats-leaf-caller
  expect:
    - { printed: { by: lines, addr: heap }, is: { callchain_symbols: [touch, frame2, frame2, frame1, enter] } }

snapshot: none
