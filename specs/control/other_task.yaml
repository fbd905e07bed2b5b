about: Control calls work on another task's event, whether that task sleeps or runs on another CPU.

matrix:
  busy: [false, true]

events:
  faults: { event: minor-faults:u, target: { task: worker }, start: disabled }

setup:
  - migrate: 0
  - map: { name: heap, size: 15 pages }
  - thread:
      name: worker
      steps:
        - migrate: 1
        - await: { gate: go, busy: $busy }
        - touch: { region: heap, size: 3 pages }
        - post: done
        - await: { gate: go, busy: $busy }
        - touch: { region: heap, size: 7 pages }
        - post: done
        - await: { gate: go, busy: $busy }
        - touch: heap

workload:
  - enable: faults
  - post: go
  - await: done
  - read: { event: faults, name: enabled }
  - reset: faults
  - post: go
  - await: done
  - disable: faults
  - post: go

expect:
  - { reads: enabled, is: { value: 3 } }
  - { counter: faults, is: { value: 4 } }
