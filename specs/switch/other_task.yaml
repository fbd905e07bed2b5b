about: An event on another thread reports that thread's switches, under its process and thread id.

events:
  switches: { event: dummy:u, track: [context_switch], target: { task: worker }, sample: [tid], sample_id_all: true }

setup:
  - thread: { name: worker, steps: [await: go, sleep: 1ms, sleep: 1ms] }

workload:
  - post: go

expect:
  - records: switches
    all: { type: SWITCH, pid: main, tid: worker }
    last: { switch_out: false }
  - records: { switch_out: true, switch_out_preempt: false }
    count: ">= 2"
