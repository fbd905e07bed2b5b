about: A fixed counter and a general one agree on the same work.
requires: $event.requires

# `pebs` limits this spec to Intel PMUs. The rdpmc index of a fixed counter has bit 30 set, and indexes start at 1.
matrix:
  event:
    instructions: { name: instructions, index: 0x4000_0001, requires: [pebs, rdpmc] }
    cycles: { name: cycles, index: 0x4000_0002, requires: [pebs, rdpmc, free_cycle_counter] }

events:
  first: { event: "${event.name}:uD", ring: 1 }
  second: { event: "${event.name}:u", group: first, ring: 1 } # there is one fixed counter for each of these events

workload:
  - map: { name: first_page, event: first, size: 2 pages }
  - map: { name: second_page, event: second, size: 2 pages }
  - spin: { loops: 5_000_000 }
  - read_page: { region: first_page, name: fixed }
  - read_page: { region: second_page, name: general }

expect:
  - { reads: fixed, is: { index: $event.index } }
  - { reads: general, is: { index: 1..32 } }
  - { counter: second, is: { value: { all_of: ["> 0", 99% * first.value..101% * first.value] } } }

snapshot: none
