about: A user stack dump has the size asked for, and starts at the stack pointer.

matrix:
  dump:
    8: { size: 8, is: { length: 40, stack_user: { size: 8, dyn_size: 8, words: [0x1111111111111111] } } }
    56:
      size: 56
      # Above the four words lie the saved frame pointer, which `enter` cleared, and the return address.
      is: { length: 88, stack_user: { size: 56, dyn_size: 56, words: [0x1111111111111111, 2, 3, -4], data.u64@32: 0 } }

events:
  faults: { event: minor-faults:u, period: 1, sample: [stack_user, data_src], sample_stack_user: $dump.size }

workload:
  - map: { name: heap, size: 8K }
  - store: { region: heap, times: 2, stride: 4K, stack: [0x1111111111111111, 2, 3, -4] }

expect:
  - { samples: faults, count: 2, all: { <<: $dump.is, data_src: [0x5080021, 0x1e05080021] } }

snapshot: none
