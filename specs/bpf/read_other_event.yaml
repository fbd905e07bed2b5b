about: A program's reading has the count and the times of that moment, for an event that runs and for one that is stopped.
links:
  - https://git.kernel.org/torvalds/c/09f5e7dc7ad7

matrix:
  state: { running: [], stopped: [disable: counted] }

events:
  out: { event: bpf-output, period: 1, sample: [raw], ring: 1 }
  counted: { event: task-clock:u, read: [time_enabled, time_running] }
  faults: { event: minor-faults:u, period: 1, start: disabled, ring: 1 }

workload:
  - map: { name: heap, size: 4K }
  - bpf: { name: reader, output: out, read: counted }
  - attach: { event: faults, bpf: reader }
  - enable: faults
  - $state
  - read: { event: counted, name: before }
  - store: heap
  - read: { event: counted, name: after }

expect:
  - samples: out
    is:
      raw.u64@0: before.value..after.value
      raw.u64@8: before.time_enabled..after.time_enabled
      raw.u64@16: before.time_running..after.time_running
      raw.u64@24: 0

# This change leaves the helper bpf_perf_event_read_value to the base set, which lacks it in the 6.12 series.
known_bug:
  link: https://git.kernel.org/torvalds/c/6aca583f90b0
  on: { kernel: ">=6.12.122, <6.13" }
  step: bpf
  errno: EINVAL
