about: The sched_switch tracepoint and sideband records continue in a shared ring buffer while the sampling event is disabled and enabled.
requires: [global_pids]

definitions: [&shared { sample_id_all: true, target: { task: main, cpus: [0] } }]

events:
  tracker: { <<: *shared, event: dummy:u, track: [comm], sample: [identifier] }
  faults: { <<: *shared, event: minor-faults:u, period: 1, sample: [identifier], ring: { with: tracker } }
  switches: { <<: *shared, event: sched:sched_switch, period: 1, sample: [identifier, raw], ring: { with: tracker } }

setup:
  - migrate: 0

workload:
  - map: { name: heap, size: 3 pages }
  - store: heap
  - disable: faults
  - rename: paused
  - store: heap+1 page
  - sleep: 1ms
  - rename: resumed
  - enable: faults
  - store: heap+2 pages
  - sleep: 1ms

expect:
  - records: { event: [tracker, faults] }
    sequence: [{ type: SAMPLE }, { comm: paused }, { comm: resumed }, { type: SAMPLE }]
  # State 1 is an interruptible sleep.
  - samples: { event: switches, trace.prev_state: 1 }
    sequence: [{ trace.prev_comm: paused }, { trace.prev_comm: resumed }]
    all: { trace.prev_pid: main }
