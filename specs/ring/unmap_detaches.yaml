about: Unmapping a ring detaches the events that were redirected to it, which can then be mapped or redirected anew.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Fix+perf+mmap+bugs"
hazardous_before: ["3.10"]

events:
  owner: { event: dummy:u, ring: none }
  first: { event: dummy:u, ring: none }
  second: { event: minor-faults:u, period: 1, sample: [identifier, addr], ring: none }
  spare: { event: dummy:u, sample: [identifier, addr], ring: 1 }

workload:
  - map: { name: heap, size: 2 pages }
  - map: { name: mapping, event: owner, size: 2 pages }
  - redirect: { event: first, to: owner }
  - redirect: { event: second, to: owner }
  - poll: first
  - poll: second
  - unmap: mapping
  - poll: first
  - poll: second
  - redirect: { event: second, to: owner, fails: EINVAL }
  - map_ring: { event: first, pages: 5 } # another size than that of the old ring
  - store: heap
  - redirect: { event: second, to: spare }
  - store: heap+1 page

expect:
  - { polls: {}, sequence: [{ hup: false, times: 2 }, { hup: true, times: 2 }] }
  - { samples: second, is: { addr: heap+1 page } }

snapshot: none
