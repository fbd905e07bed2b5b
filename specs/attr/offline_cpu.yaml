about: An event on a task may be bound to a CPU that is offline, and counts there once the CPU is back.
links: ["https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Find_get_context%3A+fix+the+per-cpu-counter+check"]

events:
  faults: { event: minor-faults:u, target: { task: main, cpus: [1] } }

setup:
  - migrate: 0

workload:
  - map: { name: heap, size: 3 pages }
  - hotplug: { offline: 1 }
  - open: faults
  - store: heap
  - hotplug: { online: 1 }
  - migrate: 1
  - touch: heap

expect:
  - { counter: faults, is: { value: 2 } }
