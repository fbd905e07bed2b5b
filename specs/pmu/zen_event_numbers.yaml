about: On AMD, a generic event counts the same as the event of AMD's manuals that it stands for.
requires: [hardware, zen]

matrix:
  event:
    cycles: { generic: cycles, raw: "event=0x76" }
    branches: { generic: branches, raw: "event=0xc2" }
    branch_misses: { generic: branch-misses, raw: "event=0xc3" }
    l1_loads: { generic: L1-dcache-loads, raw: "event=0x40" }
    cache_references: { generic: cache-references, raw: "event=0x60,umask=0xff" }
    cache_misses: { generic: cache-misses, raw: "event=0x64,umask=9" }
    l1_misses: { generic: L1-dcache-load-misses, raw: "event=0x60,umask=0xc8" }
    tlb_loads: { generic: dTLB-loads, raw: "event=0x45,umask=0xff" }

events:
  raw: "cpu/${event.raw}/uD"
  generic: { event: "${event.generic}:u", group: raw }

workload:
  - map: { name: heap, size: 256 pages, populate: true }
  - chase: { region: heap, loops: 1_000_000 }
  - zigzag: { loops: 4_000_000 }

expect:
  - { counter: generic, is: { value: { all_of: ["> 0", 98% * raw.value..102% * raw.value] } } }

snapshot: none
