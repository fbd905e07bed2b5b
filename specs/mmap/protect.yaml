about: mprotect() reports just the part that changed, with its new protection and its own offset in the file.

events:
  side: { event: dummy:u, track: [mmap2, mmap, mmap_data] }
  text_only: { event: dummy:u, track: [mmap] }

setup:
  - map: { name: data, size: 40K, file: one, offset: 8K }

workload:
  - protect: { region: data+12K, size: 8K, prot: rx }
  - protect: { region: data, size: 4K, prot: r }
  - protect: { region: data+28K, prot: none }
  - protect: { region: data+12K, size: 4K, prot: r }

expect:
  - records: side
    all: { filename: one, ino: one.ino }
    sequence:
      - { addr: data+12K, len: 8K, pgoff: 20K, prot: rx, mmap_data: false }
      - { addr: data+0, len: 4K, pgoff: 8K, prot: r, mmap_data: true }
      - { addr: data+28K, len: 12K, pgoff: 36K, prot: none, mmap_data: true }
      - { addr: data+12K, len: 4K, pgoff: 20K, prot: r, mmap_data: true }
  - { records: text_only, is: { addr: data+12K, len: 8K, pgoff: 20K } }
