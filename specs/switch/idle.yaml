about: On a CPU, the idle task is named as 0 in both ids, and every other task by two ids that are not 0.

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
