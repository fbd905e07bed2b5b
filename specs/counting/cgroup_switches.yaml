about: cgroup-switches counts the switches to a task of another cgroup.
since: "5.13"

events:
  switches: context-switches
  across: cgroup-switches

setup:
  - cgroup: { create: box }
  - cgroup: { enter: box }

# No other task is in this cgroup, so every switch leaves it.
workload:
  - repeat: { times: 3, steps: [sleep: 1ms] }

expect:
  - counter: across
    is: { value: { all_of: [">= 3", "<= usage.voluntary_switches + usage.preemptions"] } }
