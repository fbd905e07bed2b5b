about: A CPU-wide event can be read with rdpmc on its CPU.
requires: [hardware, cpu_wide_rdpmc]
alone: true

events:
  on_cpu: { event: instructions:uD, target: { cpus: [0] }, ring: 1 }

setup:
  - migrate: 0

workload:
  - map: { name: page, event: on_cpu, size: 2 pages }
  - spin: { loops: 1_000_000 }
  - read: { event: on_cpu, name: before }
  - read_page: { region: page, name: direct }
  - read: { event: on_cpu, name: after }

expect:
  - { reads: direct, is: { index: ">= 1", value: before.value..after.value } }

snapshot: none
