about: A user stack dump that spans pages is whole.

events:
  faults: { event: minor-faults:u, period: 1, sample: [stack_user], sample_stack_user: 4104 }

workload:
  - map: { name: heap, size: 1 page }
  - store: { region: heap, depth: 300, stack: [1, 2, 3, 4] }

expect:
  - { samples: faults, is: { stack_user: { size: 4104, dyn_size: 4104, words: [1, 2, 3, 4] } } }

snapshot: none
