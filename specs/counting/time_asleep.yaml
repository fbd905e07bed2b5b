about: The times of a task's event, and its clocks, stand still while the task is off the CPU.

events:
  times: { event: dummy:u, read: [time_enabled, time_running], target: { task: sleeper } }
  task_clock: { event: task-clock:u, target: { task: sleeper } }
  cpu_clock: { event: cpu-clock:u, target: { task: sleeper } }
  whole_cpu: { event: dummy:u, read: [time_enabled], target: { cpus: [0] }, start: open }

setup:
  - migrate: 0
  - fork: { name: sleeper, steps: [await: go] }

# The two tasks share a CPU, so the sleeper cannot run while the main task spins.
workload:
  - spin: { for: 2ms }
  - post: go

expect:
  - counter: times
    is: { time_enabled: "<= whole_cpu.time_enabled - 1500us", time_running: time_enabled }
  - counter: { event: [task_clock, cpu_clock] }
    all: { value: "<= whole_cpu.time_enabled - 1500us" }
