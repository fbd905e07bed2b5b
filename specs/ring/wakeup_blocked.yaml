about: A reader asleep in poll() on any event of a ring is woken by a child's sample.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Fix+loss+of+notification+with+multi-event"
keep_contexts: true

matrix:
  polled: [owner, guest]

setup:
  - migrate: 0

definitions:
  - &shared { period: 1, sample: [identifier], inherit: true, target: { task: main, cpus: [0] } }

events:
  owner: { <<: *shared, event: minor-faults:u, ring: { pages: 1, drain: manual, wakeup_events: 1 } }
  guest: { <<: *shared, event: major-faults:u, ring: { with: owner } }

workload:
  - map: { name: heap, size: 1 page }
  - fork: { name: child, steps: [sleep: 2ms, touch: heap, await: woken] }
  # poll() checks again at its timeout and would find the sample, so the case's timeout is shorter than the poll's.
  - poll: { event: $polled, timeout: 60s }
  - post: woken

timeout: 10s

expect:
  - { polls: $polled, is: { in: true, hup: false } }

snapshot: none
