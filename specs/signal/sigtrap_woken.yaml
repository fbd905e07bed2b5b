about: A wakeup tracepoint that another task hits for a sleeping task does not overflow the sleeping task's sigtrap event.
links: ["https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Ignore+sigtrap+for+tracepoints+destined+for+other+tasks"]
since: "5.13"
hazardous_before: ["5.15.6", "5.16"]

events:
  wakeups:
    event: sched:sched_waking
    filter: comm == "trap_sleeper"
    period: 1
    sigtrap: true
    remove_on_exec: true
    target: { task: sleeper, cpus: [0] }
    start: disabled

setup:
  - migrate: 0
  - fork: { name: sleeper, steps: [rename: trap_sleeper, repeat: { times: 4, steps: [post: ready, await: go] }, post: ready, await: go] }

workload:
  - await: ready
  - enable: wakeups
  - repeat: { times: 4, steps: [sleep: 1ms, post: go, await: ready] }
  - disable: wakeups
  - post: go

expect:
  - { signals: {}, count: 0 }
  - { counter: wakeups, is: { value: 0 } }
