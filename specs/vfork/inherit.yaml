about: The child of a vfork inherits events as a process does, and its exec enables or removes only its own copies.
use: ../programs/shared.yaml
since: $event.since

# The parent does 1 and 4 of the work. The child does 2 before its exec, and 8 after it.
matrix:
  event:
    plain: { keys: { inherit: false }, count: 5, since: "2.6.33" }
    inherit: { keys: { inherit: true }, count: 15, since: "2.6.33" }
    inherit_thread: { keys: { inherit: true, inherit_thread: true }, count: 5, since: "5.13" }
    remove_on_exec: { keys: { inherit: true, remove_on_exec: true }, count: 7, since: "5.13" }
    enable_on_exec: { keys: { inherit: true, enable_on_exec: true, start: disabled }, count: 8, since: "2.6.33" }
  copies: $contexts

setup:
  - $copies.before
  - fork: { name: program, steps: [command: { run: [$tasks, stop, vfork=1], cflags: $native.cflags }] }
  - $stopped

events:
  writes: { <<: $event.keys, event: $on_cell, target: { task: program } }
  anchor: { event: dummy:u, target: { task: program }, inherit: $copies.anchor_inherited }

workload: $resume

expect:
  - { counter: writes, is: { value: $event.count } }
