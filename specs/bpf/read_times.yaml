about: A BPF program reads the current count and times of the event that it is attached to.
links:
  - https://git.kernel.org/torvalds/c/09f5e7dc7ad7

matrix:
  earlier: { nothing: [], switch: [sleep: 1ms], pause: [disable: faults, spin: { for: 1ms }, enable: faults] }

events:
  out: { event: bpf-output, period: 1, sample: [raw], ring: 1 }
  faults: { event: minor-faults:u, period: 1, read: [time_enabled, time_running], start: disabled, ring: 1 }

workload:
  - map: { name: heap, size: 1 page }
  - bpf: { name: reader, output: out, read_own: true }
  - attach: { event: faults, bpf: reader }
  - enable: faults
  - $earlier
  - read: { event: faults, name: before }
  - spin: { for: 200us }
  - store: heap
  - read: { event: faults, name: after }

expect:
  - samples: out
    is:
      raw.u64@0: 1
      raw.u64@8: { all_of: ["> before.time_enabled", "<= after.time_enabled"] }
      raw.u64@16: { all_of: ["> before.time_running", "<= after.time_running"] }
      raw.u64@24: 0
