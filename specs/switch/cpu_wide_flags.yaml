about: Events on a CPU and on a task agree on which of that task's switches were preemptions.

events:
  on_task: { event: dummy:u, track: [context_switch], start: open }
  on_cpu: { event: dummy:u, track: [context_switch], target: { cpus: [0] }, sample: [tid], sample_id_all: true }

setup:
  - migrate: 0
  - fork: { name: rival, steps: [await: go, post: done, await: finish] }

workload:
  - post: go
  - await: { gate: done, busy: true }
  - repeat: { times: 2, steps: [sleep: 1ms] }
  - disable: on_cpu
  - post: finish

expect:
  - records: { event: on_cpu, task: main, switch_out: true, switch_out_preempt: false }
    count: 2
  - records: { event: on_cpu, task: main, switch_out: true, switch_out_preempt: true }
    all: { type: SWITCH_CPU_WIDE, next_prev_tid: { not: main } }
  - records: { event: on_cpu, next_prev_tid: rival }
    all: { next_prev_pid: rival }
  - records: on_task
    all: { type: SWITCH, length: 8 }
    any: { switch_out_preempt: true }
