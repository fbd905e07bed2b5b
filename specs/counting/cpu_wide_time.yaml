about: The times of an event on a CPU, and its cpu-clock, advance whatever that CPU does.

events:
  clock: { event: cpu-clock, read: [time_enabled, time_running], target: { cpus: [0] } }
  faults: { event: minor-faults:u, target: { cpus: [0] } }

setup:
  - migrate: 0

workload:
  - map: { name: heap, size: 5 pages }
  - touch: heap
  - sleep: 2ms

expect:
  - counter: clock
    is: { value: ">= 1900us", time_enabled: ">= 1900us", time_running: time_enabled }
  - counter: faults
    is: { value: ">= 5" }
