about: A SIGTRAP handler can move the breakpoint that sent its signal.
since: "5.13"

events:
  stores: { event: "mem:heap:w:u", period: 1, sigtrap: true, remove_on_exec: true }

workload:
  - map: { name: heap, size: 1 page }
  - on_signal: { signal: SIGTRAP, steps: [modify: { event: stores, to: { event: "mem:heap+16:w:u" } }] }
  - store: { region: heap, times: 3 }
  - store: { region: heap+16, times: 2 }

expect:
  - { signals: SIGTRAP, sequence: [addr: heap+0, { addr: heap+16, times: 2 }] }
