about: An instruction with a breakpoint that also hits a watchpoint is stepped once, and counts once in each.
requires: [aarch64]

events:
  executed: { event: "mem:store.access8:x:u", period: 1, sample: [identifier, ip] }
  written: { event: "mem:heap/8:w:u", period: 1, sample: [identifier, ip], ring: { with: executed } }

workload:
  - map: { name: heap, size: 1 page, populate: true }
  - store: { region: heap, width: 8, times: 5 }

expect:
  - samples: {}
    count: 10
    all: { ip: store.access8 }
    cycle: [{ event: executed }, { event: written }]
