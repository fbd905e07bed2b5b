about: Two events that sample the same fault each write their own id and their own depth of callchain.

events:
  shallow: { event: minor-faults:u, period: 1, exclude_callchain_kernel: true, sample: [id, callchain], sample_max_stack: 2 }
  deep: { event: minor-faults:u, period: 1, exclude_callchain_kernel: true, sample: [id, callchain], sample_max_stack: 4 }

workload:
  - map: { name: heap, size: 1 page }
  - touch: { region: heap, depth: 5 }

expect:
  - { samples: shallow, name: of_shallow, is: { id: shallow, callchain.length: 3 } }
  - { samples: deep, name: of_deep, is: { id: deep, callchain.length: 5 } }

known_bug:
  bug: software-events-share-sample
  expect:
    - { samples: {}, count: 2, all: { id: deep, callchain.length: 5 } }
  replaces: [of_shallow, of_deep]
