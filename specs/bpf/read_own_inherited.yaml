about: A program gets an error, and no count, when it reads the inherited event that it is attached to.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=bpf%3A+fix+bpf_perf_event_read%28%29+helper"
hazardous_before: ["4.4"]

setup:
  - migrate: 0

events:
  out: { event: bpf-output, period: 1, sample: [raw], ring: 1 }
  faults: { event: minor-faults:u, period: 1, inherit: true, start: disabled, target: { task: main, cpus: [0] }, ring: 1 }

workload:
  - map: { name: heap, size: 1 page }
  - bpf: { name: reader, output: out, read_own: true }
  - attach: { event: faults, bpf: reader }
  - enable: faults
  - store: heap

expect:
  - { samples: out, is: { raw.u64@0: 0, raw.u64@24: -95 } } # EOPNOTSUPP
