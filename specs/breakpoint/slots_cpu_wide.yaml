about: CPU-wide and per-task breakpoints share a CPU's four slots, and do not use the slots of other CPUs.
requires: [four_watchpoints]

definitions:
  - &cpu { event: "mem:alpha:w:u", target: { cpus: [0] } }
  - &task { event: "mem:beta:w:u" }

events:
  cpu_1: *cpu
  cpu_2: *cpu
  task_1: *task
  task_2: *task
  no_room_for_task: { <<: *task, fails: ENOSPC }
  no_room_for_cpu: { <<: *cpu, fails: ENOSPC }
  elsewhere: { <<: *task, target: { task: main, cpus: [1] } }
