about: A task's events for one CPU count the wakeups that another task gives it from that CPU.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Ftrace%3A+Add+ability+to+set+a+target+task+for+events"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Fring_buffer%3A+Prevent+concurent+ring+buffer+access"
hazardous_before: ["4.19"]

definitions:
  - &waking { event: sched:sched_waking, filter: comm == "blocked-child" }
  - &here { target: { task: sleeper, cpus: [0] } }

setup:
  - migrate: 0
  - fork: { name: sleeper, steps: [rename: blocked-child, post: ready, await: go, await: done] }
  - await: ready
  # A blocked task needs exactly one wakeup. A signal is not used, because PREEMPT_RT may then wake the task a second
  # time when it releases the signal lock.
  - settle: sleeper

events:
  leader: { <<: [*waking, *here], read: [group] }
  sibling: { <<: *waking, group: leader }
  filtered_out: { event: sched:sched_waking, filter: comm == "nobody", group: leader }
  other_tracepoint: { event: sched:sched_process_fork, group: leader }
  pinned: { <<: [*waking, *here], pinned: true, read: [group] }
  pinned_sibling: { <<: *waking, group: pinned }
  other_cpu: { <<: *waking, target: { task: sleeper, cpus: [1] } }
  waker: *waking

workload:
  - post: go
  - [read: leader, read: pinned, read: other_cpu, read: waker]
  - post: done

expect:
  - { reads: leader, is: { values.value: [1, 1, 0, 0] } }
  - { reads: pinned, is: { values.value: [1, 1] } }
  - { reads: other_cpu, is: { value: 0 } }
  - { reads: waker, is: { value: 1 } }
