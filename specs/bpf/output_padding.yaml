about: Output of any length is padded with zeroes, so that the raw field and its size fill whole words.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+pad+raw+data+samples+automatically"

matrix:
  data:
    1: { bytes: "a1", raw: "a1000000" }
    4: { bytes: "a1a2a3a4", raw: "a1a2a3a4" }
    5: { bytes: "a1a2a3a4a5", raw: "a1a2a3a4a500000000000000" }
    8: { bytes: "a1a2a3a4a5a6a7a8", raw: "a1a2a3a4a5a6a7a800000000" }

events:
  out: { event: bpf-output, period: 1, sample: [raw, regs_user], sample_regs_user: [val0], ring: 1 }
  faults: { event: minor-faults:u, period: 1, start: disabled, ring: 1 }

workload:
  - map: { name: heap, size: 1 page }
  - bpf: { name: writer, output: out, bytes: $data.bytes }
  - attach: { event: faults, bpf: writer }
  - enable: faults
  - store: { region: heap, regs: { val0: 7 } }

expect:
  - { samples: out, is: { raw: $data.raw, regs_user.val0: 7 } }
