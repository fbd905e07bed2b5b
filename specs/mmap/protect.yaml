about: mprotect() reports just the part that changed, with its new protection and its own offset in the file.

events:
  side: { event: dummy:u, track: [mmap2, mmap, mmap_data] }
  text_only: { event: dummy:u, track: [mmap] }

setup:
  - map: { name: data, size: 10 pages, file: one, offset: 2 pages }

workload:
  - protect: { region: data+3 pages, size: 2 pages, prot: rx }
  - protect: { region: data, size: 1 page, prot: r }
  - protect: { region: data+7 pages, prot: none }
  - protect: { region: data+3 pages, size: 1 page, prot: r }

expect:
  - records: side
    all: { filename: one, ino: one.ino }
    sequence:
      - { addr: data+3 pages, len: 2 pages, pgoff: 5 pages, prot: rx, mmap_data: false }
      - { addr: data+0, len: 1 page, pgoff: 2 pages, prot: r, mmap_data: true }
      - { addr: data+7 pages, len: 3 pages, pgoff: 9 pages, prot: none, mmap_data: true }
      - { addr: data+3 pages, len: 1 page, pgoff: 5 pages, prot: r, mmap_data: true }
  - { records: text_only, is: { addr: data+3 pages, len: 2 pages, pgoff: 5 pages } }
