about: A cgroup event that reaches its REFRESH limit can be started again, and the cgroup's other events keep counting.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Fcore%3A+Fix+event+cgroup+tracking"

definitions: [&box { target: { cgroup: box, cpus: [0] } }]

setup: [migrate: 0, cgroup: { create: box }]

events:
  limited: { <<: *box, event: minor-faults:u, period: 1, ring: 1, start: disabled }
  steady: { <<: *box, event: page-faults:u }

workload:
  - [map: { name: heap, size: 5 pages }, cgroup: { enter: box }]
  - [refresh: limited, store: heap, sleep: 100us, store: heap+1 page]
  - [refresh: limited, sleep: 100us, store: heap+2 pages, sleep: 100us, store: heap+3 pages]
  - [close: limited, sleep: 100us, store: heap+4 pages]

expect:
  - { counter: limited, is: { value: 2 } }
  - { counter: steady, is: { value: 5 } }
