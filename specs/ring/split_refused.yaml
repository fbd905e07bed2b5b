about: No call may split a ring's mapping, and the ring goes on working after the refusal.
links:
  - "https://git.kernel.org/torvalds/c/b024d7b56c77"
hazardous_before: ["5.4.297", "5.10.241", "5.15.190", "6.1.148", "6.6.102", "6.12.42", "6.15.10", "6.16.1", "6.17"]

matrix:
  call:
    unmap_end: { unmap: { region: mapping+2 pages, fails: EINVAL } }
    protect: { protect: { region: mapping+1 page, prot: r, fails: EINVAL } }
    map_over: { map: { name: cover, size: 1 page, at: mapping+2 pages, pages: any, fails: [EINVAL, ENOMEM] } }

events:
  faults: { event: minor-faults:u, period: 1, sample: [addr], ring: 2 }

workload:
  - map: { name: heap, size: 1 page }
  - map: { name: mapping, event: faults, size: 3 pages }
  - $call
  - store: heap

expect:
  - { samples: faults, is: { addr: heap+0 } }

known_bug:
  bug: mapping-can-be-split
  errno: 0

snapshot: none
