about: --timeout ends the command with SIGTERM, and prints the counts.

recorder:
  run: perf stat --timeout 100 -e minor-faults/name=faults/u -- sleep 60
  # Newer versions report the signal in their status.
  ends: [0, 143]

expect:
  - printed: { by: recorder, event: time elapsed }
    is: { value: 100ms..25s }
  - printed: { by: recorder, event: faults }
    is: { value: present }
  - messages: recorder
    any: { line: "sleep: Terminated" }
