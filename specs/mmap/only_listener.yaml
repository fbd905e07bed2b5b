about: The `mmap` bit reports executable mappings and `mmap_data` reports the others, and each works without the other.

matrix:
  track:
    mmap: { bits: [mmap], seen: [{ type: MMAP, addr: text }] }
    mmap_data: { bits: [mmap_data], seen: [{ type: MMAP, addr: data }] }
    mmap+mmap2: { bits: [mmap, mmap2], seen: [{ type: MMAP2, addr: text }] }
    # `mmap2` alone selects executable mappings, provided that some event has turned mapping records on.
    mmap_data+mmap2: { bits: [mmap_data, mmap2], seen: [{ type: MMAP2, addr: text }, { type: MMAP2, addr: data }] }
  target: { task: {}, cpu: { target: { cpus: [0] } } }

setup:
  - migrate: 0

events:
  side: { <<: $target, event: dummy:u, track: [$track.bits] }

workload:
  - map: { name: text, size: 1 page, file: one, prot: rx }
  - map: { name: data, size: 1 page, file: one }

expect:
  - { records: { filename: one }, sequence: [$track.seen], all: { task: main } }

snapshot: none
