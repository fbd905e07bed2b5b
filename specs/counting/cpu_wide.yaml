about: An event on a CPU counts every task there, and no task elsewhere.

# The event is a breakpoint, because only this workload stores to this address.
events:
  first: { event: "mem:heap:w:u", target: { cpus: [0] } }
  second: { event: "mem:heap:w:u", target: { cpus: [1] } }

setup:
  - migrate: 0

workload:
  - map: { name: heap, size: 1 page }
  - store: { region: heap, times: 2 }
  - fork: { name: child, steps: [store: heap, migrate: 1, store: { region: heap, times: 4 }] }
  - wait: child
  - migrate: 1
  - store: heap

expect:
  - { counter: first, is: { value: 3 } }
  - { counter: second, is: { value: 5 } }
