about: A hardware counter that is bound to a CPU counts a task only there.

events:
  here: { event: "cycles:u", target: { task: main, cpus: [1] }, read: [time_running] }
  elsewhere: { event: "cycles:u", target: { task: main, cpus: [0] }, read: [time_running] }

setup:
  - migrate: 1

workload:
  - spin: { loops: 2_000_000 }

expect:
  - counter: here
    is: { value: "> 0", time_running: "> 0" }
  - counter: elsewhere
    is: { value: 0, time_running: 0 }
