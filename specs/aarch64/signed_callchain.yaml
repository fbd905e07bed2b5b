about: A callchain has plain return addresses, while the sampled link register keeps its signature.
requires: [aarch64, pointer_auth]

events:
  entered: { event: "mem:frame2.body:x:u", period: 1, sample: [regs_user], sample_regs_user: [lr] }
  faults: { event: minor-faults:u, period: 1, sample: [callchain], exclude_callchain_kernel: true }

workload:
  - map: { name: heap, size: 1 page }
  - store: { region: heap, depth: 3 }
  # A signature has as few as 3 bits, and may be 0. Each frame has another stack pointer, and so another signature.
  - call: { function: alpha, depth: 64 }

expect:
  - { samples: faults, is: { callchain: [USER, store.access1, frame3.indirectly_called, frame2.called, frame1.called, enter.jump] } }
  - { samples: entered, count: 9, any: { regs_user.lr: ">= 0x1_0000_0000_0000" } }

snapshot: none
