about: A new cgroup is announced with its id and its whole path, whatever the path's length.

events:
  groups: { event: dummy:u, track: [cgroup], sample: [tid, identifier], sample_id_all: true }
  unasked: { event: dummy:u, track: [comm] }

# The lengths of these paths leave every remainder by 8.
workload:
  - cgroup: { create: a }
  - cgroup: { create: bb }
  - cgroup: { create: a/c }
  - cgroup: { create: bb/d }
  - cgroup: { create: a/c/e }
  - cgroup: { create: a/c/ff }
  - cgroup: { create: ggggggg }
  - cgroup: { create: hhhhhhhh }
  - cgroup: { enter: bb }

expect:
  - records: groups
    all: { type: CGROUP, task: main }
    distinct: id
    sequence:
      - { id: a, path: a }
      - { id: bb, path: bb }
      - { id: c, path: c }
      - { id: d, path: d }
      - { id: e, path: e }
      - { id: ff, path: ff }
      - { id: ggggggg, path: ggggggg }
      - { id: hhhhhhhh, path: hhhhhhhh }
  - { records: unasked, count: 0 }
