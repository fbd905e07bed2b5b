about: A timer's SIGTRAP reports the type that the event was opened with.
since: "5.13"

events:
  timer: { event: task-clock:u, period: 900_000, sigtrap: true, sig_data: 42, remove_on_exec: true }

# The spins are short and many, because one stall of a virtual CPU could use up all of a long spin.
workload:
  - repeat: { times: 20, steps: [spin: { for: 1ms }] }

expect:
  - signals: SIGTRAP
    all: { code: TRAP_PERF, perf_type: 1, perf_data: 42, addr: 0 }
