about: A task that was started before the event was opened is not counted, and nor are its children.
keep_contexts: true

events:
  faults: { event: minor-faults:u, inherit: true }

setup:
  - map: { name: heap, size: 28K }
  - fork: { name: elder, steps: [await: go, store: heap, fork: { name: nephew, steps: [store: heap+4K] }] }

workload:
  - post: go
  - fork: { name: younger, steps: [touch: heap+12K] }

expect:
  - counter: faults
    is: { value: 4 }
