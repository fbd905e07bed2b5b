about: Children keep their parent's clock on every CPU, in samples and in both times of FORK and EXIT.
keep_contexts: true

matrix:
  clock: [monotonic, monotonic_raw, realtime, boottime, tai]

setup:
  - migrate: 0

events:
  faults:
    { event: minor-faults:u, period: 1, sample: [tid, time], track: [task], sample_id_all: true, inherit: true, clockid: $clock }

workload:
  - map: { name: heap, size: 2 pages }
  - fork:
      name: child
      steps:
        - await: go
        - store: heap
        - migrate: 1
        - mark: moved
        - thread: { name: grandchild, steps: [store: heap+1 page] }
        - wait: grandchild
        - mark: leaving
  - mark: forked
  - post: go
  - wait: child

expect:
  - records: faults
    sequence:
      - { type: FORK, time: start..forked, sample_id.time: start..forked }
      - { type: SAMPLE, task: child, time: forked..moved }
      - { type: FORK, time: moved..leaving, sample_id.time: moved..leaving }
      - { type: SAMPLE, task: grandchild, time: moved..leaving }
      - { type: EXIT, time: moved..leaving, sample_id.time: moved..leaving }
      - { type: EXIT, time: leaving..end, sample_id.time: leaving..end }
