about: RESET zeroes the counts of live children too, for a sibling as for a leader.
keep_contexts: true

events:
  single: { event: minor-faults:u, inherit: true }
  leader: { event: minor-faults:u, inherit: true, read: [group] }
  sibling: { event: page-faults:u, inherit: true, group: leader }

workload:
  - map: { name: heap, size: 10 pages }
  - fork: { name: first, steps: [touch: { region: heap, size: 2 pages }, post: ready, await: go, touch: heap+7 pages] }
  - thread: { name: second, steps: [touch: { region: heap, size: 4 pages }, post: ready, await: go, store: heap+4 pages] }
  - repeat: { times: 2, steps: [await: ready] }
  - reset: single
  - reset: { event: leader, group: true }
  - repeat: { times: 2, steps: [post: go] }

expect:
  - { counter: single, is: { value: 4 } }
  - { counter: leader, is: { values.value: [4, 4] } }
