about: The samples of an IBS leader carry its own rising count and that of a software sibling.

events:
  leader: { event: ibs_op//, period: 200_000, sample: [ip, read], read: [group, id] }
  faults: { event: minor-faults:u, group: leader }

workload:
  - map: { name: heap, size: 7 pages }
  - touch: heap
  - spin: { loops: 10_000_000 }

expect:
  - samples: { event: leader, ip: spin }
    count: ">= 5"
    all: { read.values.id: [leader, faults], read.values.1.value: 7 }
    increasing: [read.values.0.value]
