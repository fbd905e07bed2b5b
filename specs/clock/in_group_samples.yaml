about: The group read in a sample has the current value of a clock event, whether the clock is the leader or a sibling.

matrix:
  clocks:
    cpu_leads: { leader: cpu-clock, sibling: task-clock }
    task_leads: { leader: task-clock, sibling: cpu-clock }

events:
  leader: { event: "$clocks.leader:u", read: [group] }
  faults: { event: minor-faults:u, period: 1, sample: [read], read: [group], group: leader }
  sibling: { event: "$clocks.sibling:u", group: leader }

workload:
  - map: { name: heap, size: 3 pages }
  - [spin: { for: 1ms }, store: heap, spin: { for: 1ms }, store: heap+1 page, sleep: 2ms, spin: { for: 1ms }, store: heap+2 pages]
  - read: { event: leader, name: later }

expect:
  - samples: faults
    count: 3
    first: { read.values.0.value: ">= 750us", read.values.2.value: ">= 750us" }
    following: { read.values.0.value: ">= previous.read.values.0.value + 750us", read.values.2.value: ">= previous.read.values.2.value + 750us" }
    last: { read.values.0.value: "<= later.values.0.value", read.values.2.value: "<= later.values.2.value" }
