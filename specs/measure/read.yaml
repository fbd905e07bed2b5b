about: Measures the cost of reading a counter.

matrix:
  format: { value: [], times: [time_enabled, time_running, id], group: [group, time_enabled, time_running, id] }

events:
  faults: { event: minor-faults:u, read: $format }
  clock: { event: task-clock:u, group: faults }

workload:
  - migrate: 0
  - map: { name: buffer, size: 1 page, populate: true }
  - timed:
      name: all
      steps: [repeat: { times: 20_000, steps: [syscall: { call: read, args: [{ event: faults }, buffer, 4096] }] }]

measure:
  read: { of: all.cpu_time / 20_000, tolerance: 25% }
