about: Each task that inherits an event reports its own switches, even when relatives hand the CPU straight to each other.

matrix:
  task: [thread, fork]

events:
  switches: { event: dummy:u, track: [context_switch], inherit: true, sample: [tid, time], sample_id_all: true }

setup:
  - migrate: 0

workload:
  - $task: { name: child, steps: [repeat: { times: 3, steps: [await: ping, post: pong] }, sleep: 1ms] }
  - repeat: { times: 3, steps: [post: ping, await: pong] }

expect:
  - records: { task: main }
    count: ">= 6"
    cycle: [{ switch_out: true }, { switch_out: false }]
  # A new task's first record is a switch in. Its events are removed before its last switch out.
  - records: { task: child }
    first: { switch_out: false }
    last: { switch_out: false }
  - records: { task: child, switch_out: true }
    name: out
  - records: { task: child, switch_out: false }
    count: out.count + 1
