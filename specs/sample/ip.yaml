about: The ip is the very instruction that faulted, the same as in the registers and at the top of the callchain.

events:
  faults: { event: minor-faults:u, period: 1, exclude_callchain_kernel: true, sample: [ip, callchain, regs_intr], sample_regs_intr: [ip] }

workload:
  - map: { name: heap, size: 12K }
  - map: { name: text, size: 4K, code: true }
  - load: heap
  - store: heap+4K
  - touch: { region: heap+8K, in: text }

expect:
  - samples: faults
    sequence: [ip: load, ip: store, ip: { all_of: [touch, text] }]
    all: { regs_intr.ip: ip, callchain.1: ip }
