about: A sample has the process, thread and CPU of the task that caused it, wherever each task has moved.
keep_contexts: true

matrix:
  kind: { inherited: { inherit: true }, cpu_wide: { target: { cpus: [0, 1] } } }

events:
  stores: { <<: $kind, event: "mem:heap:w:u", period: 1, sample: [tid, time, cpu], clockid: monotonic }

setup:
  - migrate: 0

workload:
  - map: { name: heap, size: 1 page }
  - store: heap
  - thread: { name: worker, steps: [store: heap, migrate: 1, store: heap] }
  - wait: worker
  - migrate: 1
  - fork: { name: child, steps: [store: heap, thread: { name: childs_thread, steps: [migrate: 0, store: heap] }] }
  - wait: child
  - store: heap

expect:
  - samples: stores
    sequence:
      - { pid: main, tid: main, cpu: 0 }
      - { pid: main, tid: worker, cpu: 0 }
      - { pid: main, tid: worker, cpu: 1 }
      - { pid: child, tid: child, cpu: 1 }
      - { pid: child, tid: childs_thread, cpu: 0 }
      - { pid: main, tid: main, cpu: 1 }
