about: A shared mapping of a file that was opened read-only is still shared, and its offset may pass 4G.
requires: [x86_64]

setup:
  - map: { name: slot, size: 8K }
  - syscall: { call: close, args: [1] } # so that the file becomes descriptor 1
  - syscall: { call: 2, args: [{ text: /proc/self/exe }, 0] } # open(O_RDONLY)

events:
  side: { event: dummy:u, track: [mmap2, mmap_data] }

workload:
  - syscall: { call: 9, args: [slot, 8K, 1, 0x11, 1, 0x123456000] } # mmap(PROT_READ, MAP_SHARED | MAP_FIXED)

expect:
  - records: MMAP2
    is: { addr: slot+0, len: 8K, pgoff: 0x123456000, prot: r, flags: [shared, shared|0x1000], filename: workload }

snapshot: none
