about: An exec by a second thread keeps, enables or removes that thread's inherited events, though the leader that has the originals is gone.
use: ../programs/shared.yaml
since: $event.since

# The leader does 1 of the work. The thread does 2 before its exec, and 8 after it.
matrix:
  event:
    inherit: { keys: {}, count: 11, since: "2.6.33" }
    inherit_thread: { keys: { inherit_thread: true }, count: 11, since: "5.13" }
    remove_on_exec: { keys: { remove_on_exec: true }, count: 3, since: "5.13" }
    enable_on_exec: { keys: { enable_on_exec: true, start: disabled }, count: 8, since: "2.6.33" }
  copies: $contexts

setup:
  - $copies.before
  - fork: { name: program, steps: [command: { run: [$tasks, stop, exec_in_thread], cflags: $native.cflags }] }
  - $stopped

events:
  writes: { <<: $event.keys, event: $on_cell, target: { task: program }, inherit: true }
  anchor: { event: dummy:u, target: { task: program }, inherit: $copies.anchor_inherited }

workload: $resume

expect:
  - { counter: writes, is: { value: $event.count } }
