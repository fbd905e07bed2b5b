about: A preemption has the preemption flag and a sleep does not, on each CPU and however the event is attached.
keep_contexts: true

matrix:
  target:
    other_task: { keys: { target: { task: worker } }, before: [], after: [open: switches] }
    inherited: { keys: { inherit: true }, before: [open: switches], after: [] }
  cpu: [0, 1]

setup:
  - migrate: $cpu
  - thread: { name: rival, steps: [await: race, post: done] }

events:
  switches: { <<: $target.keys, event: dummy:u, track: [context_switch], sample: [tid, time], sample_id_all: true }

# The rival can only answer by taking the CPU from the worker, which does not block meanwhile.
workload:
  - $target.before
  - thread:
      name: worker
      steps: [post: ready, await: go, mark: racing, post: race, await: { gate: done, busy: true }, mark: raced, sleep: 1ms]
  - await: ready
  - $target.after
  - post: go

expect:
  - { records: { task: worker, switch_out: true }, between: [racing, raced], any: { switch_out_preempt: true } }
  - { records: { task: worker, switch_out: true }, between: [raced, end], any: { switch_out_preempt: false } }
  - { records: { task: worker, switch_out: false }, all: { switch_out_preempt: false } }
