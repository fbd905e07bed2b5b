about: Each overflow that a REFRESH allows sends a SIGTRAP, the last one too, and then the event stops.
since: "5.13"

events:
  traps: { event: minor-faults:u, period: 1, sigtrap: true, remove_on_exec: true, start: disabled }

definitions:
  - &hits { repeat: { times: 4, steps: [store: heap, advise: { region: heap, advice: dontneed }] } }

workload:
  - map: { name: heap, size: 1 page }
  - refresh: { event: traps, count: 2 }
  - *hits
  - refresh: traps
  - *hits

expect:
  - { signals: SIGTRAP, count: 3, all: { code: TRAP_PERF, addr: heap+0 } }
  - { counter: traps, is: { value: 3 } }
