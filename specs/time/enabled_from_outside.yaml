about: An event that another task opens or enables accumulates time from then on, whether its target task is running or asleep.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Fix+task+context+scheduling"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Fix+scaling+vs.+perf_install_in_context%28%29"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Fix+scaling+vs.+perf_event_enable%28%29"

matrix:
  busy: [true, false]
  start:
    first_event: { keys: { start: open }, other: main, early: [], late: [open: times] }
    second_event: { keys: { start: open }, other: worker, early: [open: other], late: [open: times] }
    after_last_closed: { keys: { start: open }, other: worker, early: [open: other, close: other], late: [open: times] }
    enabled: { keys: { start: disabled }, other: main, early: [open: times], late: [enable: times] }

setup:
  - migrate: 0
  - thread:
      name: worker
      steps:
        - [migrate: 1, map: { name: heap, size: 3 pages }, post: ready, await: { gate: warm, busy: $busy }]
        - [spin: { for: 3ms }, post: ready, await: { gate: go, busy: $busy }]
        - [touch: heap, spin: { for: 2ms }, post: ready, await: { gate: done, busy: $busy }]
  - await: ready

events:
  times: { <<: $start.keys, event: minor-faults:u, read: [time_enabled, time_running], target: { task: worker } }
  other: { event: dummy:u, target: { task: $start.other } }

workload:
  - $start.early
  - [post: warm, await: ready, clock: before]
  - $start.late
  - [post: go, await: ready, read: { event: times, name: seen }, clock: after, post: done]

expect:
  - reads: seen
    is: { value: 3, time_enabled: 1500us..101% * after.wall_time - 101% * before.wall_time, time_running: time_enabled }
