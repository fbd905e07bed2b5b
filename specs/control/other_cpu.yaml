about: Control calls work on an event of another CPU.

events:
  stores: { event: "mem:heap:w:u", target: { cpus: [1] }, start: disabled }

setup:
  - migrate: 0

workload:
  - map: { name: heap, size: 1 page }
  - enable: stores
  - migrate: 1
  - store: { region: heap, times: 3 }
  - migrate: 0
  - read: { event: stores, name: enabled }
  - reset: stores
  - migrate: 1
  - store: { region: heap, times: 2 }
  - migrate: 0
  - disable: stores
  - migrate: 1
  - store: heap

expect:
  - { reads: enabled, is: { value: 3 } }
  - { counter: stores, is: { value: 2 } }
