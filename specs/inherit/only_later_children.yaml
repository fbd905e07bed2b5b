about: A task that was started before the event was opened is not counted, and nor are its children.
keep_contexts: true

events:
  faults: { event: minor-faults:u, inherit: true }

setup:
  - map: { name: heap, size: 7 pages }
  - fork: { name: elder, steps: [await: go, store: heap, fork: { name: nephew, steps: [store: heap+1 page] }] }

workload:
  - post: go
  - fork: { name: younger, steps: [touch: heap+3 pages] }

expect:
  - counter: faults
    is: { value: 4 }
