about: A read includes children that are still alive, and counts them only once when they exit.
keep_contexts: true

events:
  single: { event: minor-faults:u, inherit: true }
  leader: { event: page-faults:u, inherit: true, read: [group, id] }
  calls: { event: "mem:alpha:x:u", inherit: true, group: leader }

workload:
  - map: { name: heap, size: 28K }
  - fork: { name: first, steps: [touch: { region: heap, size: 8K }, call: alpha, post: ready, await: first_go] }
  - thread: { name: second, steps: [touch: heap+12K, call: { function: alpha, times: 2 }, post: ready, await: go] }
  - store: heap+8K
  - await: ready
  - await: ready
  - read: single
  - read: leader
  - post: first_go
  - wait: first
  - read: single
  - read: leader
  - post: go
  - wait: second
  - read: single
  - read: leader

expect:
  - reads: single
    count: 3
    all: { value: 7 }
  - reads: leader
    count: 3
    all: { nr: 2, values: [{ id: leader, value: 7 }, { id: calls, value: 3 }] }
