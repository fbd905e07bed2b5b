about: A callchain of a hundred frames is right to its end.

events:
  faults: { event: minor-faults:u, period: 1, exclude_callchain_kernel: true, sample: [callchain], sample_max_stack: 102 }

workload:
  - map: { name: heap, size: 1 page }
  - store: { region: heap, depth: 100 }

expect:
  - samples: faults
    is:
      callchain.length: 103
      callchain.66: frame4
      callchain: { all_of: [starts_with: [USER, store, frame4, frame3], ends_with: [frame3, frame2, frame1, enter]] }

snapshot: none
