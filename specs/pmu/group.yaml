about: One read gives all of a group of hardware and software counters, each under its own id.

events:
  cycles: { event: "cycles:uD", read: [group, id, time_enabled, time_running] }
  instructions: { event: "instructions:u", group: cycles }
  faults: { event: "minor-faults:u", group: cycles }

workload:
  - map: { name: heap, size: 7 pages }
  - touch: heap
  - spin: { loops: 2_000_000 }

expect:
  - counter: cycles
    is:
      time_running: time_enabled
      values:
        - { id: cycles, value: "> 7" }
        - { id: instructions, value: "> 7" }
        - { id: faults, value: 7 }
