about: Outside a guest, a counter that excludes guests counts everything, and one that excludes the host too counts nothing.
requires: [hardware, zen]

events:
  whole: "instructions:uD"
  no_guests: { event: "instructions:uH", group: whole }
  neither: { event: "instructions:u", exclude_host: true, exclude_guest: true, group: whole }

workload:
  - spin: { loops: 4_000_000 }

expect:
  - { counter: no_guests, is: { value: { all_of: ["> 0", 98% * whole.value..102% * whole.value] } } }
  - { counter: neither, is: { value: 0 } }

snapshot: none
