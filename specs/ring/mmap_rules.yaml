about: A ring buffer must be mapped shared and from offset 0, as one control page followed by zero or a power of two of data pages.

events:
  bare: { event: dummy:u, ring: none }

workload:
  - map_ring: { event: bare, pages: 4, fails: EINVAL }
  - map_ring: { event: bare, pages: 7, fails: EINVAL }
  - map_ring: { event: bare, pages: 8, fails: EINVAL }
  - map_ring: { event: bare, pages: 2, shared: false, fails: EINVAL }
  - map_ring: { event: bare, pages: 2, shared: false, prot: r, fails: EINVAL }
  - map_ring: { event: bare, pages: 2, offset: 1 page, fails: EINVAL }
  # Each is unmapped again, which frees the ring, so the next may have another size.
  - map_ring: { event: bare, pages: 1 }
  - map_ring: { event: bare, pages: 2 }
  - map_ring: { event: bare, pages: 3, prot: r }
  - map_ring: { event: bare, pages: 9 }
  - poll: { event: bare, name: unmapped }

expect:
  - { polls: unmapped, is: { hup: true } }

snapshot: none
