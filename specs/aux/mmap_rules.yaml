about: An AUX area must be mapped after the ring buffer, at the offset in the control page, and can be mapped again only with the same size.
use: shared.yaml

events:
  trace: { event: intel_pt//u, ring: none, start: disabled }

workload:
  - map_ring: { event: trace, pages: 4, offset: 8K, fails: EINVAL } # there is no ring yet
  - map: { name: control, event: trace, size: 8K }
  - map_ring: { event: trace, pages: 4, offset: 8K, fails: EINVAL } # the control page names no area
  - $area_at_8k
  - map_ring: { event: trace, pages: 4, offset: 12K, fails: EINVAL }
  - map_ring: { event: trace, pages: 2, offset: 8K, fails: EINVAL }
  - map: { name: area, event: trace, size: 16K, offset: 8K }
  - map_ring: { event: trace, pages: 4, offset: 8K }
  # The control page now asks for twice the size.
  - syscall: { call: eventfd2, args: [32K, 0], name: larger }
  - syscall: { call: read, args: [{ result: larger }, control+1080, 8] }
  - map_ring: { event: trace, pages: 8, offset: 8K, fails: EINVAL }
  - unmap: area
  - map_ring: { event: trace, pages: 8, offset: 8K }
  # Three pages are not a power of two.
  - syscall: { call: eventfd2, args: [12K, 0], name: odd }
  - syscall: { call: read, args: [{ result: odd }, control+1080, 8] }
  - map_ring: { event: trace, pages: 3, offset: 8K, fails: EINVAL }

snapshot: none
