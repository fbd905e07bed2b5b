about: A vfork has a FORK record like any fork, and the child's records have its own pid although it runs in its parent's memory.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf_counter%3A+Log+vfork+as+a+fork+event"
use: ../programs/shared.yaml
requires: $abi.needs

matrix:
  abi: { native: $native, ia32: $ia32 }

setup:
  - fork: { name: program, steps: [command: { run: [$tasks, stop, vfork=1], cflags: $abi.cflags }] }
  - $stopped

events:
  all:
    event: $on_cell
    target: { task: program }
    inherit: true
    period: 1
    track: [task, comm]
    sample: [tid, time]
    sample_id_all: true
    clockid: monotonic
  own: { event: dummy:u, target: { task: program }, track: [task, comm] }

workload: $resume

expect:
  - records: { event: all, type: FORK }
    name: fork
    is: { pid: { not: program }, tid: pid, ppid: program, ptid: program }
  - records: all
    sequence:
      - { type: SAMPLE, task: program }
      - { type: FORK }
      - { type: SAMPLE, pid: fork.first.pid, tid: pid, times: 2 }
      - { type: COMM, pid: fork.first.pid, tid: pid, comm_exec: true }
      - { type: SAMPLE, pid: fork.first.pid, tid: pid, times: 8 }
      - { type: EXIT, pid: fork.first.pid, tid: pid, ppid: program }
      - { type: SAMPLE, task: program, times: 4 }
      - { type: EXIT, task: program }
  # An event that is not inherited sees the child start, and nothing more of it.
  - records: own
    sequence: [{ type: FORK, pid: fork.first.pid, ppid: program }, { type: EXIT, task: program }]
