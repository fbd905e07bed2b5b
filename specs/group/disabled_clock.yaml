about: A disabled clock keeps the value that it stopped at, in its group's samples and in its group's reads.
links: [https://git.kernel.org/torvalds/c/6f5ab0019fd3]

matrix:
  clock: [cpu-clock, task-clock]

events:
  faults: { event: minor-faults:u, period: 1, sample: [read], read: [group] }
  stopped: { event: "${clock}:u", group: faults }
  never_on: { event: "${clock}:u", group: faults, start: disabled }
  running: { event: "${clock}:u", group: faults }

workload:
  - map: { name: heap, size: 2 pages }
  - spin: { for: 1ms }
  - disable: stopped
  - read: { event: stopped, name: at_stop }
  - spin: { for: 1ms }
  - store: heap
  - spin: { for: 1ms }
  - store: heap+1 page
  - read: { event: faults, name: whole }

expect:
  - samples: faults
    count: 2
    all: { read.values.1.value: at_stop.value, read.values.2.value: 0 }
    following: { read.values.3.value: "> previous.read.values.3.value" }
  - { reads: whole, is: { values.value: [2, at_stop.value, 0, "> at_stop.value"] } }
