about: In CPU-wide switch records, the idle task has pid and tid 0, and every other task has a nonzero pid and tid.

events:
  switches: { event: dummy:u, track: [context_switch], target: { cpus: [0] }, sample: [tid], sample_id_all: true }

setup:
  - migrate: 0

workload:
  - repeat: { times: 3, steps: [sleep: 1ms] }

expect:
  - records: switches
    none: { next_prev_tid: 0, next_prev_pid: "!= 0" }
  - records: switches
    none: { next_prev_tid: "!= 0", next_prev_pid: 0 }
  - records: { task: main }
    all: { next_prev_tid: { not: main } }
