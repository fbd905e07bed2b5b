about: A mapping that merges with its neighbours is reported as the whole merged range.

events:
  side: { event: dummy:u, track: [mmap2, mmap_data] }

setup:
  - map: { name: data, size: 5 pages, pages: any }
  - unmap: data+2 pages

workload:
  - map: { name: more, size: 3 pages, at: data+2 pages, pages: any }
  - protect: { region: data+1 page, size: 1 page, prot: r }
  - protect: { region: data+1 page, size: 1 page, prot: rw }

expect:
  - records: side
    all: { pgoff: addr }
    sequence:
      - { addr: data+0, len: 5 pages }
      - { addr: data+1 page, len: 1 page }
      - { addr: data+0, len: 5 pages }

snapshot: { mask: [flags] } # the flags differ before Linux 5.14
