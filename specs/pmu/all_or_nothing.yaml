about: While one member of a group finds no counter, none of them counts, not even a software one.
requires: [pebs] # `pebs` limits this spec to Intel PMUs

events:
  # This encoding selects the fixed counter for reference cycles.
  holder: { event: "cpu/event=0,umask=3/uD" }
  leader: { event: branches:u, read: [group, time_running], start: disabled }
  faults: { event: minor-faults:u, group: leader }
  rival: { event: "cpu/event=0,umask=3/u", group: leader }

workload:
  - map: { name: heap, size: 5 pages }
  - enable: leader
  - touch: { region: heap, size: 2 pages }
  - spin: { loops: 1_000_000 }
  - read: { event: leader, name: blocked }
  - disable: holder
  - sleep: 1ms # the group gets its next chance when the task is scheduled in
  - touch: heap
  - spin: { loops: 2_000_000 }

expect:
  - reads: blocked
    is: { time_running: 0, values.value: [0, 0, 0] }
  - counter: leader
    is: { values.value: ["> 0", 3, "> 0"] }

snapshot: none
