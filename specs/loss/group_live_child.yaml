about: A group read keeps its lost counts while a child that inherited the group is alive.
since: "6.0"
keep_contexts: true

setup:
  - migrate: 0

definitions:
  - &member { event: minor-faults:u, period: 1, sample: [addr], read: [group, lost], inherit: true }

events:
  leader: { <<: *member, target: { task: main, cpus: [0] } }
  sibling: { <<: *member, group: leader }

workload:
  - map: { name: heap, size: 5 pages }
  - pause: leader
  - touch: { region: heap, size: 3 pages }
  - pause: sibling
  - touch: heap+3 pages
  - thread: { name: child, steps: [await: done] }
  - read: leader
  - post: done

expect:
  - { reads: leader, is: { values.lost: [5, 2] } }

known_bug:
  bug: group-read-hides-lost-count
  expect:
    - { reads: leader, is: { values.lost: [0, 0] } }

snapshot: none
