about: Each name of a software event, and each way to give its number, opens that event.

matrix:
  syntax:
    names:
      events: >-
        cpu-clock:u,task-clock:u,page-faults:u,context-switches:u,cpu-migrations:u
        -e minor-faults:u,major-faults:u,alignment-faults:u,emulation-faults:u,dummy:u
      opens:
        [config: 0, config: 1, config: 2, config: 3, config: 4, config: 5, config: 6, config: 7, config: 8, config: 9]
    aliases:
      events: faults:u,cs:u -e migrations:u -e minor-faults//u
      opens: [config: 2, config: 3, config: 4, config: 5]
    numbers:
      events: software/config=5/u,software/config=0x6,config1=0x100000007,config2=10/u,1:2:u,software/r3/u
      opens:
        [{ config: 5, config1: 0, config2: 0 }, { config: 6, config1: 0x100000007, config2: 10 }, config: 2, config: 3]

recorder: perf stat -x, -e ${syntax.events} -- <workload>

workload: [yield: {}]

expect:
  - opens: { used: true }
    sequence: $syntax.opens
    all: { type: 1, task: main, exclude_kernel: true, exclude_user: false, leader: absent }
