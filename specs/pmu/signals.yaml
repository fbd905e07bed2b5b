about: Each REFRESH of a hardware sibling allows one more overflow, whose signal has the code POLL_HUP.

events:
  leader: instructions:u
  cycles: { event: "cycles:u", group: leader, period: 1_000_003, sample: [ip], signal: SIGRT, start: disabled }

workload:
  - refresh: { event: cycles, count: 1 }
  - repeat: { times: 1000, until: { signals: 1 }, steps: [spin: { loops: 1_000_000 }] }
  - spin: { loops: 5_000_000 }
  - refresh: { event: cycles, count: 1 }
  - repeat: { times: 1000, until: { signals: 2 }, steps: [spin: { loops: 1_000_000 }] }
  - spin: { loops: 5_000_000 }

expect:
  - { signals: cycles, count: 2, all: { code: POLL_HUP } }
  - { samples: cycles, count: 2 }

snapshot: none
