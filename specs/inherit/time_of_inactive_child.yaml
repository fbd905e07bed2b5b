about: A child's enabled time counts even if its event was not running when the child exited.
keep_contexts: true

definitions: [&timed { event: dummy:u, inherit: true, read: [time_enabled, time_running], start: disabled }]

events:
  anywhere: *timed
  elsewhere: { <<: *timed, target: { task: main, cpus: [1] } }

setup:
  - migrate: 0

workload:
  - enable: elsewhere
  - enable: anywhere
  - fork: { name: child, steps: [spin: { for: 10ms }] }
  - wait: child
  - disable: anywhere

expect:
  - counter: elsewhere
    is: { time_enabled: ">= anywhere.time_enabled", time_running: 0 }

known_bug:
  link: https://git.kernel.org/torvalds/c/a3c3c66670ce
  # Linux 7.3 loses this time again.
  on: { kernel: ">=5.11, <6.12.23 || >=6.13" }
  expect:
    - counter: elsewhere
      is: { time_enabled: "< anywhere.time_enabled", time_running: 0 }
