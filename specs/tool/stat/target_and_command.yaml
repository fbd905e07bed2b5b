about: With both -p and a command, the process is counted and the command is not.
use: shared.yaml

# With --timeout, the signal at the end of the workload ends the command too.
recorder: perf stat -x, --timeout 25000 -e minor-faults/name=faults/u -p <main> -- sleep 25

setup: [$heap]
workload:
  - touch: { region: heap, size: 7 pages }

expect:
  - printed: recorder
    is: { value: 7 }
  - opens: minor-faults
    is: { task: main, enable_on_exec: false }
