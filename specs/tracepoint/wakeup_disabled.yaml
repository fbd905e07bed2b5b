about: A disabled event does not count the wakeups that another task gives its task.

setup:
  - migrate: 0
  - fork: { name: sleeper, steps: [rename: stopped-child, post: ready, await: done] }
  - await: ready
  # A stopped task is sure to need exactly one wakeup. The wait is for WUNTRACED.
  - kill: { task: sleeper, signal: SIGSTOP }
  - syscall: { call: wait4, args: [{ task: sleeper }, 0, 2, 0] }

events:
  wakeups: { event: sched:sched_waking, filter: comm == "stopped-child", target: { task: sleeper, cpus: [0] }, start: disabled }

workload:
  - kill: { task: sleeper, signal: SIGCONT }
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
