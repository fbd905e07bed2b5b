about: A child's mappings have build ids too, also after another listener for them is closed.
since: "5.12"
keep_contexts: true

events:
  side: { event: dummy:u, track: [mmap, mmap2, build_id], inherit: true }
  closed: { event: dummy:u, track: [mmap, mmap2, build_id] }

workload:
  - close: closed
  - fork: { name: child, steps: [map: { name: text, size: 1 page, file: elf, prot: rx, build_id: "0102030405060708" }] }
  - wait: child
  - map: { name: again, size: 1 page, file: elf, prot: rx }

expect:
  - { records: MMAP2, count: 2, all: { build_id: "0102030405060708" } }

snapshot: none
