about: On a CPU, each switch is a pair of records that name the next task and the previous one.

matrix:
  cpu: [0, 1]

events:
  switches:
    event: dummy:u
    track: [context_switch]
    target: { cpus: [$cpu] }
    sample: [tid, cpu]
    sample_id_all: true

# No other case may run, because it could keep the two threads from switching directly to each other.
alone: true

setup:
  - migrate: $cpu

workload:
  - thread: { name: worker, steps: [repeat: { times: 50, steps: [await: ping, post: pong] }] }
  - repeat: { times: 50, steps: [post: ping, await: pong] }

expect:
  - records: switches
    all: { type: SWITCH_CPU_WIDE, cpu: $cpu }
    cycle: [{ switch_out: true }, { switch_out: false, switch_out_preempt: false }]
  - records: { task: main, switch_out: true, next_prev_tid: worker }
    name: to_worker
    all: { next_prev_pid: main }
  - records: { task: worker, switch_out: false, next_prev_tid: main }
    count: to_worker.count
    all: { next_prev_pid: main }
  - records: { task: worker, switch_out: true, next_prev_tid: main }
    name: to_main
  - records: { task: main, switch_out: false, next_prev_tid: worker }
    count: to_main.count
    all: { next_prev_pid: main }
