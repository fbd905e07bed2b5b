about: A child's mapping is reported with its own pid and tid, and only to the events that it inherited.

matrix:
  task: [thread, fork]

setup:
  - migrate: 0

events:
  old: { event: dummy:u, track: [mmap, mmap_data], inherit: true }
  new: { event: dummy:u, track: [mmap, mmap_data, mmap2], inherit: true }
  not_inherited: { event: dummy:u, track: [mmap, mmap_data] }

workload:
  - $task:
      name: child
      steps:
        - map: { name: data, size: 2 pages, file: one, offset: 1 page }
        - migrate: 1
        - thread: { name: grandchild, steps: [map: { name: text, size: 3 pages, file: two, prot: rx }] }

expect:
  - records: { type: [MMAP, MMAP2] }
    each: type
    groups: 2
    sequence:
      - { task: child, addr: data+0, len: 2 pages, pgoff: 1 page, filename: one, mmap_data: true }
      - { task: grandchild, addr: text+0, len: 3 pages, pgoff: 0, filename: two, mmap_data: false }
  - { records: { event: not_inherited, type: MMAP }, count: 0 }

snapshot: { records: { type: [MMAP, MMAP2] } }
