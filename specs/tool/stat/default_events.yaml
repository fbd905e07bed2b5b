about: Without -e, perf stat counts the clock, the context switches, the migrations and the page faults.
use: shared.yaml
requires: [kernel_events]

recorder: perf stat -x, -p <main>

setup: [$heap]
workload:
  - touch: { region: heap, size: 7 pages }
  - repeat: { times: 5, steps: [sleep: 200us] }

expect:
  - printed: { by: recorder, event: page-faults }
    is: { value: 7 }
  - printed: { by: recorder, event: context-switches }
    is: { value: ">= 5" }
  - printed: { by: recorder, event: cpu-migrations }
    is: { value: present }
  - printed: { by: recorder, event: task-clock }
    is: { value: "> 0" }
