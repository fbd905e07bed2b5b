about: -n times the command without opening a counter.

recorder: perf stat -n -- sleep 0.02

expect:
  - printed: recorder
    sequence: [{ event: time elapsed, value: 10ms..30s }, event: user, event: sys]
  - opens: { used: true }
    count: 0
