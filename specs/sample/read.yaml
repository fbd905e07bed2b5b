about: A sample's read values are the count at that moment, with the times and the id that the format asks for.

matrix:
  format:
    id: { read: [id], is: { id: faults }, rising: [] }
    time_enabled: { read: [time_enabled], is: { time_enabled: "<= faults.time_enabled" }, rising: [read.time_enabled] }
    time_running: { read: [time_running], is: { time_running: "<= faults.time_running" }, rising: [read.time_running] }
    all: { read: [time_enabled, time_running, id], is: { id: faults, time_running: read.time_enabled }, rising: [read.time_enabled] }

events:
  faults: { event: minor-faults:u, period: 3, sample: [read], read: [$format.read] }

workload:
  - map: { name: heap, size: 10 pages }
  - touch: heap

expect:
  - samples: faults
    sequence: [read.value: 3, read.value: 6, read.value: 9]
    all: { read: $format.is }
    increasing: [read.value, $format.rising]
    distinct: [read.value, $format.rising]

snapshot: none
