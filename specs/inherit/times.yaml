about: A read includes the enabled and running times of both live and exited children.
keep_contexts: true

matrix:
  read: { single: [], group: [group] }

events:
  bound:
    event: dummy:u
    inherit: true
    read: [time_enabled, time_running, $read]
    target: { task: main, cpus: [1] }

setup:
  - migrate: 0

workload:
  - fork:
      name: child
      steps: [spin: { for: 4ms }, migrate: 1, spin: { for: 2ms }, post: spun, await: done]
  - await: spun
  - read: { event: bound, name: alive }
  - post: done

expect:
  - reads: alive
    is: { time_running: ">= 1500us", time_enabled: ">= time_running + 3ms" }
  - counter: bound
    is: { time_running: ">= alive.time_running", time_enabled: ">= time_running + 3ms" }
