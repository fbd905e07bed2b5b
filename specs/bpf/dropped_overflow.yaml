about: An overflow that a BPF program drops sends no signal, and does not count against the REFRESH limit.
links: [https://git.kernel.org/torvalds/c/c4fcc7d1f415]
requires: ["linux:6.10"]

events:
  faults: { event: minor-faults:u, period: 1, signal: SIGRT, start: disabled }

workload:
  - map: { name: heap, size: 3 pages }
  - bpf: { name: drop, returns: 0 }
  - attach: { event: faults, bpf: drop }
  - refresh: { event: faults, count: 1 }
  - touch: heap

expect:
  - { signals: {}, count: 0 }
  - { counter: faults, is: { value: 3 } }
