about: A sample's enabled time includes the time spent on other CPUs, and its running time does not.

matrix:
  format: [[], [group]]

setup:
  - migrate: 1

events:
  faults:
    event: minor-faults:u
    period: 1
    sample: [read]
    read: [time_enabled, time_running, $format]
    target: { task: main, cpus: [0] }

workload:
  - map: { name: heap, size: 1 page }
  - spin: { for: 2ms }
  - migrate: 0
  - read: { event: faults, name: before }
  - store: heap

expect:
  - samples: faults
    is:
      read.time_enabled: before.time_enabled..faults.time_enabled
      read.time_running: { all_of: [before.time_running..faults.time_running, "< read.time_enabled - 1000000"] }

snapshot: none
