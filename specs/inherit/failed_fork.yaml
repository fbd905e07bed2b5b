about: A fork that fails leaves no record and no copy of an event behind.
since: "5.2"

events:
  tasks: { event: dummy:u, inherit: true, track: [task], target: { task: parent, cpus: [0] }, ring: { drain: manual } }
  calls: { event: "mem:alpha:x:u", inherit: true, group: tasks }

setup:
  - migrate: 0
  - fork:
      name: parent
      steps:
        - await: go
        - call: alpha
        # CLONE_PIDFD with an invalid pointer makes the fork fail after the events have been copied.
        - syscall: { call: clone, args: [0x1011, 0, 8], fails: EFAULT }
        - call: { function: alpha, times: 2 }

workload:
  - post: go
  - wait: parent
  - poll: { event: tasks, name: gone }

expect:
  - { records: tasks, is: { type: EXIT, task: parent } }
  - { polls: gone, is: { hup: true } }
  - { counter: calls, is: { value: 3 } }
