about: A BPF program reads the current count and times of another event, whether that event is running or disabled.
links:
  - https://git.kernel.org/torvalds/c/09f5e7dc7ad7

matrix:
  state: { running: [], stopped: [disable: counted] }

events:
  out: { event: bpf-output, period: 1, sample: [raw], ring: 1 }
  counted: { event: task-clock:u, read: [time_enabled, time_running] }
  faults: { event: minor-faults:u, period: 1, start: disabled, ring: 1 }

workload:
  - map: { name: heap, size: 1 page }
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

known_bug:
  bug: bpf-read-helper-refused
  step: bpf
  errno: EINVAL
