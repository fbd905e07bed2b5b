about: A period runs on across context switches and migrations, and REFRESH ends the event at its last overflow.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Fix+software+event+overflow"

setup:
  - migrate: 0

events:
  faults: { event: minor-faults:u, period: 3, sample: [addr], start: disabled }

workload:
  - map: { name: heap, size: 12 pages }
  - refresh: { event: faults, count: 3 }
  - touch: { region: heap, size: 2 pages }
  - sleep: 100us
  - touch: { region: heap+2 pages, size: 2 pages }
  - migrate: 1
  - touch: { region: heap+4 pages, size: 5 pages }
  - sleep: 100us
  - touch: heap+9 pages

expect:
  - { samples: faults, sequence: [addr: heap+2 pages, addr: heap+5 pages, addr: heap+8 pages] }
  - { counter: faults, is: { value: 9 } }

snapshot: none
