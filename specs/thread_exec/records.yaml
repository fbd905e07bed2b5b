about: When a second thread calls exec, the leader has an EXIT record, and the thread's later records have the leader's tid.
use: ../programs/shared.yaml

setup:
  - fork: { name: program, steps: [command: { run: [$tasks, stop, exec_in_thread], cflags: $native.cflags }] }
  - $stopped

events:
  all:
    event: $on_cell
    target: { task: program }
    inherit: true
    period: 1
    track: [task, comm, mmap]
    sample: [tid, time]
    sample_id_all: true
    clockid: monotonic

workload: $resume

expect:
  - records: FORK
    name: thread
    is: { pid: program, tid: { not: program }, ptid: program }
  # The thread's first tid never has an EXIT record, and the leader's has two.
  - records: { type: { not: MMAP } }
    sequence:
      - { type: SAMPLE, task: program }
      - { type: FORK }
      - { type: SAMPLE, pid: program, tid: thread.first.tid, times: 2 }
      - { type: EXIT, task: program }
      - { type: COMM, task: program, sample_id.tid: program, comm: exe, comm_exec: true }
      - { type: SAMPLE, task: program, times: 8 }
      - { type: EXIT, task: program }
  - records: MMAP
    all: { task: program }
    any: { filename: "*/tasks" }
    after: { records: COMM }
