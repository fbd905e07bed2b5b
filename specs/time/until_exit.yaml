about: An event's times include the task's last run before the event ends, and do not advance afterwards.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf_events%3A+Update+the+context+time+on+exit"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Fcore%3A+Update+ctx+time+before+detaching+events"

matrix:
  end:
    exit: { keys: {}, ends: 0, steps: [] }
    killed: { keys: {}, ends: SIGKILL, steps: [kill: worker] }

definitions: [&timed { read: [time_enabled, time_running], target: { task: worker } }]

setup:
  - migrate: 0
  - fork: { name: worker, ends: $end.ends, steps: [await: go, spin: { for: 4ms }, $end.steps] }

events:
  leader: { <<: *timed, event: dummy:u }
  sibling: { <<: *timed, event: task-clock:u, group: leader }
  clock: { <<: *timed, event: cpu-clock:u }

workload:
  - [post: go, wait: worker, read: { event: leader, name: gone }, spin: { for: 1ms }]

expect:
  - counter: { event: [leader, sibling, clock] }
    all: { time_enabled: ">= 3ms", time_running: time_enabled }
  - counter: { event: [sibling, clock] }
    all: { value: ">= 3ms" }
  - counter: leader
    is: { time_enabled: gone.time_enabled }
