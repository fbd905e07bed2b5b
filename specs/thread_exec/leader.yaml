about: An event on the leader ends when a second thread calls exec, and one opened on the same tid afterwards follows the new program.
use: ../programs/shared.yaml

# The new program stops once more before its work.
setup:
  - fork: { name: program, steps: [command: { run: [$tasks, stop, exec_in_thread=2], cflags: $native.cflags }] }
  - $stopped

events:
  old: { event: $on_cell, target: { task: program }, track: [task, comm], ring: { drain: manual } }
  waiting: { event: minor-faults:u, target: { task: program }, enable_on_exec: true, start: disabled }
  new: { event: $on_cell, target: { task: program }, ring: { drain: manual } }

workload:
  - poll: { event: old, name: before }
  - kill: { task: program, signal: SIGCONT }
  - $stopped
  - open: new
  - poll: { event: old, name: after }
  - poll: { event: new, name: successor }
  - $resume

expect:
  - { polls: { name: [before, successor] }, count: 2, all: { hup: false } }
  - { polls: after, is: { hup: true } }
  - { records: old, sequence: [{ type: FORK, ptid: program }, { type: EXIT, task: program }] }
  - { counter: old, is: { value: 1 } }
  - { counter: waiting, is: { value: 0 } }
  - { counter: new, is: { value: 8 } }
