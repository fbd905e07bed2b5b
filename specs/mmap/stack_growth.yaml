about: A mapping that grows down is reported again each time that it grows.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Add+non-exec+mmap%28%29+tracking"

events:
  side: { event: dummy:u, track: [mmap_data] }

setup:
  # The hole below it is wider than the gap that the kernel keeps under a stack.
  - map: { name: room, size: 1024 pages, pages: any }
  - unmap: room

workload:
  - syscall: { call: mmap, args: [room+1023 pages, 1 page, 3, 0x132, -1, 0] } # private, fixed, anonymous and MAP_GROWSDOWN
  - syscall: { call: uname, args: [room+1022 pages] }
  - syscall: { call: uname, args: [room+1019 pages] }

expect:
  - records: side
    sequence: [{ addr: room+1023 pages, len: 1 page }, { addr: room+1022 pages, len: 2 pages }, { addr: room+1019 pages, len: 5 pages }]

snapshot: none
