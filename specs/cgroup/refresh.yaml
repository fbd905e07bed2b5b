about: A cgroup event that reaches its REFRESH limit can be started again, and the cgroup's other events keep counting.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Fcore%3A+Fix+event+cgroup+tracking"

definitions: [&box { target: { cgroup: box, cpus: [0] } }]

setup: [migrate: 0, cgroup: { create: box }]

events:
  limited: { <<: *box, event: minor-faults:u, period: 1, ring: 1, start: disabled }
  steady: { <<: *box, event: page-faults:u }

workload:
  - [map: { name: heap, size: 20K }, cgroup: { enter: box }]
  - [refresh: limited, store: heap, sleep: 100us, store: heap+4K]
  - [refresh: limited, sleep: 100us, store: heap+8K, sleep: 100us, store: heap+12K]
  - [close: limited, sleep: 100us, store: heap+16K]

expect:
  - { counter: limited, is: { value: 2 } }
  - { counter: steady, is: { value: 5 } }
