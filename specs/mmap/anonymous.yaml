about: A private anonymous mapping is called //anon, has no device or inode, and has its address as its offset.

events:
  old: { event: dummy:u, track: [mmap, mmap_data] }
  new: { event: dummy:u, track: [mmap, mmap_data, mmap2] }

workload:
  - map: { name: file, size: 1 page, file: one } # its device and inode must not leak into later records
  - map: { name: heap, size: 3 pages }
  - map: { name: jit, size: 2 pages, prot: rwx }
  - map: { name: vast, size: 5G, prot: none } # more than 32 bits of length

expect:
  - records: { filename: //anon }
    each: event
    groups: 2
    all: { pgoff: addr }
    sequence: [{ addr: heap+0, len: 3 pages }, { addr: jit+0, len: 2 pages }, { addr: vast+0, len: 5G }]
  - { records: { type: MMAP2, filename: //anon }, all: { maj: 0, min: 0, ino: 0, ino_generation: 0 } }

snapshot: { mask: [flags] } # the flags differ before Linux 5.14
