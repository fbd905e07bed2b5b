about: A BPF program's output becomes a sample of the bpf-output event, which holds the counter reading and the bytes that the program wrote.

events:
  out: { event: bpf-output, period: 1, sample: [raw] }
  faults: { event: minor-faults:u, period: 1, sample: [addr], start: disabled }

workload:
  - map: { name: heap, size: 6 pages }
  - bpf: { name: writer, within: heap+2 pages, every: 2, output: out, read_own: true, bytes: "a1b2c3d4" }
  - attach: { event: faults, bpf: writer }
  - enable: faults
  - touch: heap

expect:
  - samples: faults
    sequence: [addr: heap+3 pages, addr: heap+5 pages]
  - samples: out
    sequence: [raw.u64@0: 4, raw.u64@0: 6]
    all: { raw.length: 36, raw.u64@24: 0, raw.u32@32: 0xd4c3b2a1 }
