about: An event on another task gets that task's EXIT as its last record, and then hangs up.

matrix:
  task: [thread, fork]

events:
  tasks: { event: dummy:u, track: [task, comm], target: { task: watched }, ring: { drain: manual } }

setup:
  - $task: { name: watched, steps: [await: go, rename: leaving] }

workload:
  - poll: { event: tasks, name: alive }
  - post: go
  - wait: watched
  - poll: { event: tasks, name: gone }

expect:
  - records: tasks
    sequence: [{ type: COMM, task: watched }, { type: EXIT, task: watched }]
  - { polls: alive, is: { hup: false } }
  - { polls: gone, is: { hup: true } }
