about: The ip is the very instruction that faulted, the same as in the registers and at the top of the callchain.

events:
  faults: { event: minor-faults:u, period: 1, exclude_callchain_kernel: true, sample: [ip, callchain, regs_intr], sample_regs_intr: [pc] }

workload:
  - map: { name: heap, size: 3 pages }
  - map: { name: text, size: 1 page, code: true }
  - load: heap
  - store: heap+1 page
  - touch: { region: heap+2 pages, in: text }

expect:
  - samples: faults
    sequence: [ip: load, ip: store, ip: { all_of: [touch, text] }]
    all: { regs_intr.pc: ip, callchain.1: ip }
