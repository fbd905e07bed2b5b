about: CPU-wide and per-task events lose no counts or time at context switches between cgroups.

definitions: [&timed { read: [time_enabled, time_running] }]

setup:
  - [migrate: 0, cgroup: { create: box }, cgroup: { enter: box }]

events:
  in_box: { event: dummy:u, target: { cgroup: box, cpus: [0] } }
  whole: { <<: *timed, event: cpu-clock, target: { cpus: [0] } }
  calls: { <<: *timed, event: "mem:alpha:x:u", target: { cpus: [0] } }
  own: { <<: *timed, event: "mem:beta:x:u" }

workload:
  - repeat: { times: 3, steps: [sleep: 2ms, call: alpha, call: beta, spin: { for: 1ms }] }
  - [close: in_box, sleep: 1ms, call: alpha, call: beta]

expect:
  - { counter: whole, is: { value: ">= 9ms", time_enabled: ">= 9ms", time_running: time_enabled } }
  - { counter: calls, is: { value: 4, time_enabled: ">= 9ms", time_running: time_enabled } }
  - { counter: own, is: { value: 4, time_enabled: ">= 2250us", time_running: time_enabled } }
