about: A control call on one member of an inherited group reaches that member's copies, and no others.
keep_contexts: true

events:
  leader: { event: minor-faults:u, inherit: true, read: [group] }
  stopped: { event: minor-faults:u, inherit: true, group: leader }
  zeroed: { event: minor-faults:u, inherit: true, group: leader }

workload:
  - map: { name: heap, size: 7 pages }
  - fork: { name: child, steps: [touch: { region: heap, size: 2 pages }, post: ready, await: go, touch: heap] }
  - await: ready
  - disable: stopped
  - reset: zeroed
  - post: go

expect:
  - counter: leader
    is: { values.value: [7, 2, 5] }
