about: A task that seccomp kills keeps its count and its samples, and has an EXIT record.
use: ../programs/shared.yaml
requires: [seccomp]

events:
  writes: { event: $on_cell, period: 1, sample: [tid], track: [task] }

workload:
  - command: { run: [$tasks, work=1, strict, work=2, getppid=1, work=4], cflags: $native.cflags, ends: SIGKILL }

expect:
  - { records: writes, all: { task: main }, sequence: [{ type: SAMPLE, times: 3 }, type: EXIT] }
  - { counter: writes, is: { value: 3 } }
