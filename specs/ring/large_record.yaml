about: A record longer than a page is laid over several, and across the end of the ring.

matrix:
  ring:
    small: { pages: 4, overwrite: false, times: 6 }
    backward: { pages: 4, overwrite: true, times: 6 }
    large: { pages: 128, overwrite: false, times: 64 }

events:
  faults:
    event: minor-faults:u
    period: 1
    sample: [addr, read, stack_user, regs_intr]
    sample_stack_user: 9000
    sample_regs_intr: [val0]
    ring: { pages: $ring.pages, drain: manual, overwrite: $ring.overwrite }

workload:
  - map: { name: heap, size: 1 page }
  - repeat:
      times: $ring.times
      steps:
        - store: { region: heap, regs: { val0: 0xb0b }, stack: [11, 22, 33, 44] }
        - advise: { region: heap, advice: dontneed }
        - drain: faults

expect:
  - samples: faults
    count: $ring.times
    stride: { read.value: 1 }
    all: { length: 9056, addr: heap+0, stack_user: { size: 9000, words: [11, 22, 33, 44] }, regs_intr.val0: 0xb0b }

snapshot: none
