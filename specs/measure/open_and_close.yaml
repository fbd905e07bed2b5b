about: Measures the cost of opening and closing an event.

matrix:
  event: { faults: minor-faults:u, clock: task-clock:u }

# The event that stays open keeps the kernel from patching its code at each open and close.
events:
  held: $event

workload:
  - migrate: 0
  - timed:
      name: all
      steps:
        - repeat:
            times: 1000
            steps:
              - syscall: { call: perf_event_open, args: [{ attr: held }, 0, -1, -1, 0], name: opened }
              - syscall: { call: close, args: [{ result: opened }] }

measure:
  open_and_close: { of: all.cpu_time / 1000, tolerance: 25% }
