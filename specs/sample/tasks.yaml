about: Each sample has the pid and tid of the task that caused it, and each child a stream_id of its own.
keep_contexts: true

events:
  faults: { event: minor-faults:u, period: 1, sample: [tid, time, id, stream_id], inherit: true, clockid: monotonic }

setup:
  - migrate: 0

workload:
  - map: { name: heap, size: 5 pages }
  - store: heap
  - thread: { name: worker, steps: [store: heap+1 page] }
  - wait: worker
  - fork:
      name: child
      steps: [store: heap+2 pages, thread: { name: helper, steps: [store: heap+3 pages] }]

expect:
  - samples: faults
    sequence: [{ task: main, stream_id: faults }, task: worker, task: child, task: helper]
    all: { id: faults }
  - { samples: { task: [main, worker, child] }, distinct: [stream_id] } # `child` and `helper` may swap theirs
