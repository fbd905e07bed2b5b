about: A read includes children that are still alive, and counts them only once when they exit.
keep_contexts: true

events:
  single: { event: minor-faults:u, inherit: true }
  leader: { event: page-faults:u, inherit: true, read: [group, id] }
  calls: { event: "mem:alpha:x:u", inherit: true, group: leader }

workload:
  - map: { name: heap, size: 7 pages }
  - fork: { name: first, steps: [touch: { region: heap, size: 2 pages }, call: alpha, post: ready, await: first_go] }
  - thread: { name: second, steps: [touch: heap+3 pages, call: { function: alpha, times: 2 }, post: ready, await: go] }
  - store: heap+2 pages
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
