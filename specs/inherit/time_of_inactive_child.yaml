about: A child's enabled time counts even if its event was not running when the child exited.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Fcore%3A+Fix+child_total_time_enabled+accounting+bug+at+task+exit"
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
  # Commit c418d8b4d7a4 brought the bug back, by adding the child's time to the parent's before updating it.
  on:
    kernel: >-
      >=5.10.36, <5.10.82 || >=5.11.20, <5.12 || >=5.12.3, <5.15.218 || >=5.16, <6.1.185 ||
      >=6.2, <6.12.23 || >=6.13, <6.13.11 || >=6.14, <6.14.2 || >=6.17.13, <6.18 || >=6.18.2
  expect:
    - counter: elsewhere
      is: { time_enabled: "< anywhere.time_enabled", time_running: 0 }
