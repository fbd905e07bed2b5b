about: A control call on one member of an inherited group reaches that member's copies, and no others.
keep_contexts: true

events:
  leader: { event: minor-faults:u, inherit: true, read: [group] }
  stopped: { event: minor-faults:u, inherit: true, group: leader }
  zeroed: { event: minor-faults:u, inherit: true, group: leader }

workload:
  - map: { name: heap, size: 28K }
  - fork: { name: child, steps: [touch: { region: heap, size: 8K }, post: ready, await: go, touch: heap] }
  - await: ready
  - disable: stopped
  - reset: zeroed
  - post: go

expect:
  - counter: leader
    is: { values.value: [7, 2, 5] }
