about: The members of a group are opened on their leader, start with it, and each get their own value from its read.
use: shared.yaml
requires: [breakpoints]
matrix:
  target:
    started: { is: "-- <workload>", on_exec: true }
    attached: { is: "-p <main>", on_exec: false }

recorder: >-
  perf stat -x, -e {mem:<heap>:w:u,mem:<heap+8>:w:u,mem:<heap+16>:w:u},task-clock:u
  -e {minor-faults/name=minor/u,major-faults/name=major/u,page-faults/name=all/u} ${target.is}

setup: [$heap]
workload:
  - store: { region: heap, times: 3 }
  - store: { region: heap+8, times: 5 }
  - thread: { name: helper, steps: [store: { region: heap+16, times: 700 }, touch: heap+1 page] }
  - wait: helper
  - fork: { name: child, steps: [store: { region: heap+8, times: 200 }] }
  - wait: child

expect:
  - printed: recorder
    sequence:
      - { event: "mem:*", value: 3 }
      - { event: "mem:*", value: 205 }
      - { event: "mem:*", value: 700 }
      - { event: "task-clock*", value: "> 0" }
      - { event: minor, value: 64..150 }
      - { event: major, value: "< 20" }
      - { event: all, value: 64..150 }
    all: { running: 10000, time_running: "> 0" }
  - opens: { used: true, leader: absent }
    all: { disabled: true, enable_on_exec: $target.on_exec, inherit: true }
    sequence:
      - { bp_addr: heap+0, read: [total_time_enabled, total_time_running, id, group] }
      - { event: task-clock, read: [total_time_enabled, total_time_running] }
      - { event: minor-faults, read: [total_time_enabled, total_time_running, id, group] }
  - opens: { used: true, leader: present }
    all: { disabled: false, inherit: true }
    sequence:
      - { bp_addr: heap+8 }
      - { bp_addr: heap+16 }
      - { event: major-faults, leader: minor-faults }
      - { event: page-faults, leader: minor-faults }
