about: When a task has one event for each CPU, each event counts the page faults that happen on its CPU.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf+events%3A+Allow+per-task-per-cpu+counters"

events:
  first: { event: minor-faults:u, target: { task: main, cpus: [0] } }
  second: { event: minor-faults:u, target: { task: main, cpus: [1] } }
  anywhere: minor-faults:u

setup:
  - migrate: 0

workload:
  - map: { name: heap, size: 10 pages }
  - touch: { region: heap, size: 2 pages }
  - migrate: 1
  - touch: { region: heap, size: 9 pages }
  - read: { event: first, name: from_afar }
  - migrate: 0
  - touch: heap

expect:
  - { reads: from_afar, is: { value: 2 } }
  - { counter: first, is: { value: 3 } }
  - { counter: second, is: { value: 7 } }
  - { counter: anywhere, is: { value: 10 } }

snapshot: transcript
