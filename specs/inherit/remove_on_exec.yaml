about: remove_on_exec removes an event only from the child that execs, and keeps that child's count.
since: "5.13"
keep_contexts: true

events:
  faults: { event: minor-faults:u, inherit: true, remove_on_exec: true }

workload:
  - map: { name: heap, size: 7 pages }
  - fork: { name: execs, steps: [store: heap, exec: next, map: { name: new, size: 16 pages }, touch: new] }
  - wait: execs
  - enable: faults
  - fork: { name: stays, steps: [touch: { region: heap, size: 2 pages }] }
  - wait: stays
  - touch: heap+3 pages

expect:
  - counter: faults
    is: { value: 7 }
