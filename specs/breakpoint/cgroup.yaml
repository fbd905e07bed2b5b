about: A cgroup's breakpoint fires for the tasks in it, and only while they are there.

# A cgroup's breakpoint takes one of the CPU's slots.
alone: true

events:
  calls: { event: "mem:alpha:x:u", period: 1, sample: [tid], target: { cgroup: box, cpus: [0] } }

setup:
  - migrate: 0
  - cgroup: { create: box }
  - cgroup: { create: elsewhere }

workload:
  - fork:
      name: child
      steps:
        - call: alpha
        - cgroup: { enter: box }
        - call: alpha
        - [post: inside, await: go]
        - call: alpha
        - cgroup: { enter: elsewhere }
        - call: alpha
  - await: inside
  - call: alpha
  - post: go

expect:
  - { samples: calls, count: 2, all: { task: child } }
