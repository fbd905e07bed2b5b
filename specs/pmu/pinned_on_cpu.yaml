about: A pinned CPU-wide event takes the counter from a pinned per-task event, which stays in the error state until it is enabled again.
requires: [pebs] # `pebs` limits this spec to Intel PMUs
alone: true

events:
  # This encoding selects the fixed counter for reference cycles.
  own: { event: "cpu/event=0,umask=3/uD" }
  on_cpu: { event: "cpu/event=0,umask=3/uD", target: { cpus: [0] }, start: disabled }

setup:
  - migrate: 0

workload:
  - spin: { loops: 2_000_000 }
  - read: { event: own, name: before }
  - enable: on_cpu
  - spin: { loops: 2_000_000 }
  - disable: on_cpu
  - sleep: 1ms
  - read: { event: own, name: beaten }
  - enable: own
  - spin: { loops: 2_000_000 }

expect:
  - { reads: beaten, is: { bytes: 0 } }
  - { counter: on_cpu, is: { value: "> 0" } }
  - { counter: own, is: { value: "> before.value" } }

snapshot: none
