about: A mapping that merges with its neighbours is reported as the whole merged range.

events:
  side: { event: dummy:u, track: [mmap2, mmap_data] }

setup:
  - map: { name: data, size: 20K, pages: any }
  - unmap: data+8K

workload:
  - map: { name: more, size: 12K, at: data+8K, pages: any }
  - protect: { region: data+4K, size: 4K, prot: r }
  - protect: { region: data+4K, size: 4K, prot: rw }

expect:
  - records: side
    all: { pgoff: addr }
    sequence:
      - { addr: data+0, len: 20K }
      - { addr: data+4K, len: 4K }
      - { addr: data+0, len: 20K }

snapshot: { mask: [flags] } # the flags differ before Linux 5.14
