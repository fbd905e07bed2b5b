about: Every field of a sideband record is right, for a leader or a sibling, in a forward or backward ring buffer, and however the event is attached.
keep_contexts: true
use: shared.yaml

matrix:
  target: $every_way
  backward: $one_backward

definitions:
  - &side { <<: $target.keys, event: dummy:u, sample: [tid, time, id, cpu, identifier], sample_id_all: true, clockid: monotonic }
  - &mine { pid: main, time: start..end, cpu: 1 }

setup: [migrate: 0]

events:
  first: { <<: *side, track: [mmap, mmap_data, comm], overwrite: $backward.first }
  second: { <<: *side, track: [mmap, mmap_data, mmap2, comm], overwrite: $backward.second, group: first }

workload:
  - $target.before
  - thread:
      name: worker
      steps:
        [migrate: 1, $target.inside, post: ready, await: go, map: { name: data, size: 2 pages, file: one, offset: 1 page, shared: true },
         map: { name: text, size: 3 pages, file: two, offset: 5 pages, prot: rx }, rename: later, fork: { name: child, steps: [] }]
  - await: ready
  - $target.after
  - post: go

expect:
  - records: { sample_id.tid: worker, type: [MMAP, MMAP2, COMM, FORK] }
    each: event
    groups: 2
    sequence:
      - { task: worker, addr: data+0, len: 2 pages, pgoff: 1 page, filename: one, mmap_data: true, cpumode: user }
      - { task: worker, addr: text+0, len: 3 pages, pgoff: 5 pages, filename: two, mmap_data: false, cpumode: user }
      - { task: worker, comm: later, comm_exec: false }
      - { type: FORK, task: child, ppid: main, ptid: worker, time: start..end }
  - records: { type: MMAP2, sample_id.tid: worker }
    sequence: # before 5.14 the flags also had MAP_EXECUTABLE
      - { maj: one.maj, min: one.min, ino: one.ino, prot: rw, flags: [shared, shared|0x1000] }
      - { maj: two.maj, min: two.min, ino: two.ino, prot: rx, flags: [private, private|0x1000] }
  - { records: { event: first, sample_id.tid: worker }, all: { sample_id: { <<: *mine, id: first, identifier: first } } }
  - { records: { event: second, sample_id.tid: worker }, all: { sample_id: { <<: *mine, id: second, identifier: second } } }
