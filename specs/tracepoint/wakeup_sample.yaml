about: A sleeping task's event takes a sample of the wakeup that another task gives it.

definitions:
  - &waking { event: sched:sched_waking, filter: comm == "stopped-child", period: 1, target: { task: sleeper, cpus: [0] } }

setup:
  - migrate: 0
  - fork: { name: sleeper, steps: [rename: stopped-child, post: ready, await: done] }
  - await: ready
  # A stopped task is sure to need exactly one wakeup. The wait is for WUNTRACED.
  - kill: { task: sleeper, signal: SIGSTOP }
  - syscall: { call: wait4, args: [{ task: sleeper }, 0, 2, 0] }

events:
  one: { <<: *waking, sample: [id, raw] }
  two: { <<: *waking, sample: [id, tid] }

workload:
  - kill: { task: sleeper, signal: SIGCONT }
  - [close: one, close: two]
  - post: done

expect:
  - { samples: one, name: first_sample, is: { id: one, trace.comm: stopped-child } }
  - { samples: two, name: second_sample, is: { id: two, task: main } }

# Since that change a sample needs an active event, and a sleeping task's is inactive.
known_bug:
  link: "https://git.kernel.org/torvalds/c/c9bc1753b3cc"
  on: { kernel: ">=6.1.167, <6.2 || >=6.6, <6.7 || >=6.12.77" }
  expect:
    - { samples: one, count: 0 }
    - { samples: two, count: 0 }
  replaces: [first_sample, second_sample]
