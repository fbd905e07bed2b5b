about: A CPU-wide event's records end in the ids of the task that was running.

setup:
  - migrate: 0

events:
  side:
    event: dummy
    sample: [tid, time, id, stream_id, cpu, identifier]
    track: [mmap_data, comm, task, context_switch]
    sample_id_all: true
    clockid: monotonic
    target: { cpus: [0] }
    ring: { pages: 128, overwrite: true } # other tasks write here too

workload:
  - thread: { name: child, steps: [map: { name: heap, size: 1 page }, rename: later, sleep: 1ms] }
  - wait: child

expect:
  - records: { sample_id.tid: child }
    each: type
    groups: 4 # MMAP, COMM, SWITCH_CPU_WIDE and EXIT
    all: { sample_id: { pid: main, time: start..end, id: side, stream_id: side, cpu: 0, identifier: side } }
  - { records: { type: FORK, tid: child }, is: { sample_id: { pid: main, tid: main } } }
