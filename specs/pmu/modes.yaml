about: A counter's user and kernel counts add up to the whole, and one that excludes the host counts neither.
requires: [hardware]

events:
  whole: { event: "instructions:D" }
  in_user: { event: "instructions:u", group: whole }
  in_kernel: { event: "instructions:k", group: whole }
  in_guest: { event: "instructions:G", group: whole }

workload:
  - map: { name: heap, size: 512 pages }
  - touch: heap
  - spin: { loops: 2_000_000 }

expect:
  - { counter: { event: [in_user, in_kernel] }, all: { value: "> 0" }, sum: { value: 98% * whole.value..102% * whole.value } }
  - { counter: in_guest, is: { value: 0 } }

snapshot: none
