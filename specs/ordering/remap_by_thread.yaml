about: A fault resolves to the file that another thread, on another CPU, has just mapped there.

matrix:
  direction: { forward: false, backward: true }

setup:
  - migrate: 1

events:
  faults: { event: page-faults:u, period: 1, sample: [tid, time, addr], inherit: true, clockid: monotonic, overwrite: $direction }
  side:
    { event: dummy:u, track: [mmap2, mmap_data], sample: [tid, time], sample_id_all: true, inherit: true, clockid: monotonic }

workload:
  - map: { name: slot, file: one, size: 1 page }
  - thread:
      name: mapper
      steps: [migrate: 0, await: used, map: { name: slot, file: two, size: 1 page, at: slot }, post: mapped]
  - touch: slot
  - post: used
  - await: mapped
  - touch: slot
  - map: { name: slot, file: three, size: 1 page, at: slot }
  - touch: slot

expect:
  - { samples: faults, sequence: [addr_file: one, addr_file: two, addr_file: three], all: { task: main } }

snapshot: { samples: faults }
