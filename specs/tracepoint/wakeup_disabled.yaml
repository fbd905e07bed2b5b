about: A disabled event does not count the wakeups that another task gives its task.

setup:
  - migrate: 0
  - fork: { name: sleeper, steps: [rename: blocked-child, post: ready, await: go, await: done] }
  - await: ready
  # A blocked task needs exactly one wakeup. After a signal, PREEMPT_RT may wake it again as it frees the signal lock.
  - settle: sleeper

events:
  wakeups: { event: sched:sched_waking, filter: comm == "blocked-child", target: { task: sleeper, cpus: [0] }, start: disabled }

workload:
  - post: go
  - close: wakeups
  - post: done

expect:
  - { counter: wakeups, is: { value: 0 } }

# The delivery to another task's events never looks at their state.
known_bug:
  link: "https://git.kernel.org/torvalds/c/e6dab5ffab59"
  on: { kernel: ">=3.6" }
  expect:
    - { counter: wakeups, is: { value: 1 } }
