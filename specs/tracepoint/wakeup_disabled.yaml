about: A disabled event does not count the wakeups that another task gives its task.

setup:
  - migrate: 0
  - fork: { name: sleeper, steps: [rename: blocked-child, post: ready, await: go, await: done] }
  - await: ready
  # A blocked task needs exactly one wakeup. A signal is not used, because PREEMPT_RT may then wake the task a second
  # time when it releases the signal lock.
  - settle: sleeper

events:
  wakeups: { event: sched:sched_waking, filter: comm == "blocked-child", target: { task: sleeper, cpus: [0] }, start: disabled }

workload:
  - post: go
  - close: wakeups
  - post: done

expect:
  - { counter: wakeups, is: { value: 0 } }

# When the kernel delivers a hit to another task's events, it does not check whether they are enabled.
known_bug:
  link: "https://git.kernel.org/torvalds/c/e6dab5ffab59"
  on: { kernel: ">=3.6" }
  expect:
    - { counter: wakeups, is: { value: 1 } }
