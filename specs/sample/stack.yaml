about: A user stack dump has the size asked for, and starts at the stack pointer.

per_arch:
  x86_64: { above: { u64@32: stack, u64@40: frame8, u64@56: frame7, u64@520: frame2, u64@1016: frame3 } }
  # A return address may be signed, so only the saved frame pointers are known.
  aarch64: { above: { u64@32: stack, u64@40: frame8, u64@48: stack, u64@512: stack, u64@1008: stack } }

matrix:
  dump:
    8: { size: 8, is: { length: 40, stack_user: { size: 8, dyn_size: 8, words: [0x1111111111111111] } } }
    1024:
      size: 1024
      # Above the four words, each frame is a saved frame pointer and a return address.
      is:
        length: 1056
        stack_user: { size: 1024, dyn_size: 1024, words: [0x1111111111111111, 2, 3, -4] }
        stack_user.data: $arch.above

events:
  faults: { event: minor-faults:u, period: 1, sample: [stack_user, data_src], sample_stack_user: $dump.size }

workload:
  - map: { name: heap, size: 2 pages }
  - store: { region: heap, times: 2, stride: 1 page, depth: 64, stack: [0x1111111111111111, 2, 3, -4] }

expect:
  - { samples: faults, count: 2, all: { <<: $dump.is, data_src: [0x5080021, 0x1e05080021] } }

snapshot: none
