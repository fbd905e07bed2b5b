about: With a ring on each CPU, a record goes to the ring of the CPU that it happened on.
keep_contexts: true

matrix:
  task: [thread, fork]

setup:
  - migrate: 0

events:
  faults: { event: minor-faults:u, period: 1, sample: [addr, cpu], track: [comm], inherit: true, ring: { pages: 1, per: cpu } }

workload:
  - map: { name: here, size: 2 pages }
  - map: { name: there, size: 5 pages }
  - touch: here
  - $task: { name: child, steps: [migrate: 1, touch: there, rename: moved] }
  - wait: child

expect:
  - { samples: { addr: here }, count: 2, all: { cpu: 0 } }
  - { samples: { addr: there }, count: 5, all: { cpu: 1 } }
  - { page: { cpu: 0 }, is: { data_head: 2 * 24 + 32 } } # two samples, and the FORK that `comm` turns on
  - { page: { cpu: 1 }, is: { data_head: 5 * 24 + 24 + 32 } } # five samples, the COMM and the EXIT
