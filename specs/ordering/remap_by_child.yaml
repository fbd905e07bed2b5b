about: A forked child starts with its parent's mappings, and what it maps over them is its own.

events:
  faults:
    event: page-faults:u
    period: 1
    sample: [tid, time, addr]
    track: [mmap2, mmap_data, task]
    sample_id_all: true
    inherit: true
    clockid: monotonic

workload:
  - migrate: 1
  - map: { name: slot, file: one, size: 1 page }
  - fork:
      name: child
      steps: [migrate: 0, touch: slot, map: { name: slot, file: two, size: 1 page, at: slot }, touch: slot]
  - wait: child
  - touch: slot

expect:
  - samples: faults
    sequence: [{ task: child, addr_file: one }, { task: child, addr_file: two }, { task: main, addr_file: one }]

snapshot: { samples: faults }
