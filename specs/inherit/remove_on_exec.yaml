about: remove_on_exec removes an event only from the child that execs, and keeps that child's count.
since: "5.13"
keep_contexts: true

events:
  faults: { event: minor-faults:u, inherit: true, remove_on_exec: true }

workload:
  - map: { name: heap, size: 28K }
  - fork: { name: execs, steps: [store: heap, exec: next, map: { name: new, size: 64K }, touch: new] }
  - wait: execs
  - enable: faults
  - fork: { name: stays, steps: [touch: { region: heap, size: 8K }] }
  - wait: stays
  - touch: heap+12K

expect:
  - counter: faults
    is: { value: 7 }
