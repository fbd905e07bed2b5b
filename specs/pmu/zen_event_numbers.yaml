about: On AMD, a generic event counts the same as the event of AMD's manuals that it stands for.
requires: [hardware, zen]

matrix:
  event:
    cycles: { generic: cycles, raw: "event=0x76" }
    branches: { generic: branches, raw: "event=0xc2" }
    branch_misses: { generic: branch-misses, raw: "event=0xc3" }
    l1_loads: { generic: L1-dcache-loads, raw: "event=0x40" }

events:
  raw: "cpu/${event.raw}/uD"
  generic: { event: "${event.generic}:u", group: raw }

workload:
  - map: { name: heap, size: 256 pages, populate: true }
  - chase: { region: heap, loops: 1_000_000 }
  - zigzag: { loops: 4_000_000 }

expect:
  - { counter: generic, is: { value: { all_of: ["> 0", 90% * raw.value..110% * raw.value] } } }

snapshot: none
