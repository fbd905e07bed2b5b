about: A shared mapping of a file that was opened read-only is still shared, and its offset may pass 4G.

setup:
  - map: { name: slot, size: 2 pages }
  - syscall: { call: close, args: [1] } # so that the file becomes descriptor 1
  - syscall: { call: openat, args: [-100, { text: /proc/self/exe }, 0] } # O_RDONLY

events:
  side: { event: dummy:u, track: [mmap2, mmap_data] }

workload:
  - syscall: { call: mmap, args: [slot, 2 pages, 1, 0x11, 1, 0x123450000] } # PROT_READ, MAP_SHARED | MAP_FIXED

expect:
  - records: MMAP2
    is: { addr: slot+0, len: 2 pages, pgoff: 0x123450000, prot: r, flags: [shared, shared|0x1000], filename: workload }

snapshot: none
