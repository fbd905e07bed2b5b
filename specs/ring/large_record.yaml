about: A record longer than a page is laid over several, and across the end of the ring.

matrix:
  direction: { forward: false, backward: true }

events:
  faults:
    event: minor-faults:u
    period: 1
    sample: [addr, stack_user, regs_intr]
    sample_stack_user: 9000
    sample_regs_intr: [bx]
    ring: { pages: 4, drain: manual, overwrite: $direction }

workload:
  - map: { name: heap, size: 4K }
  - repeat:
      times: 6
      steps:
        - store: { region: heap, regs: { bx: 0xb0b }, stack: [11, 22, 33, 44] }
        - advise: { region: heap, advice: dontneed }
        - drain: faults

expect:
  - samples: faults
    count: 6
    all: { length: 9048, addr: heap+0, stack_user: { size: 9000, words: [11, 22, 33, 44] }, regs_intr.bx: 0xb0b }

snapshot: none
