about: Every kind of sideband record is written backward too, in its place among the samples.
keep_contexts: true

setup:
  - migrate: 1

events:
  faults:
    event: minor-faults:u
    period: 1
    sample: [tid, addr]
    track: [mmap2, mmap_data, comm, task]
    sample_id_all: true
    inherit: true
    ring: { pages: 1, overwrite: true }

workload:
  - map: { name: heap, size: 2 pages }
  - store: heap
  - rename: parent
  - thread: { name: child, steps: [rename: worker, map: { name: text, size: 1 page, file: one, prot: rx }, store: heap+1 page] }
  - wait: child

expect:
  - records: faults
    sequence:
      - { type: MMAP2, addr: heap+0 }
      - { type: SAMPLE, addr: heap+0 }
      - { type: COMM, comm: parent }
      - { type: FORK, task: child }
      - { type: COMM, comm: worker }
      - { type: MMAP2, filename: one }
      - { type: SAMPLE, addr: heap+1 page }
      - { type: EXIT, task: child }

snapshot: { mask: [flags] } # the flags differ before Linux 5.14
