about: A file mapping's record has its address, length, offset in bytes and path, and MMAP2 its device and inode.

matrix:
  format:
    mmap: { track: [], type: MMAP, one: {}, two: {} }
    mmap2:
      track: [mmap2]
      type: MMAP2
      one: { maj: one.maj, min: one.min, ino: one.ino }
      two: { maj: two.maj, min: two.min, ino: two.ino }

events:
  side: { event: dummy:u, track: [mmap, mmap_data, $format.track] }

workload:
  - map: { name: data, size: 20K, file: one }
  - map: { name: text, size: 8K, file: two, offset: 12K, prot: rx }
  - map: { name: later, size: 4K, file: one, offset: 68K, shared: true }

expect:
  - records: side
    all: { type: $format.type, task: main, cpumode: user }
    sequence:
      - { <<: $format.one, addr: data+0, len: 20K, pgoff: 0, filename: one, mmap_data: true }
      - { <<: $format.two, addr: text+0, len: 8K, pgoff: 12K, filename: two, mmap_data: false }
      - { <<: $format.one, addr: later+0, len: 4K, pgoff: 68K, filename: one, mmap_data: true }
