about: A group on a CPU that goes offline keeps its counts and samples, counts no more when the CPU is back, and can be closed.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Fix+corruption+of+sibling+list+with+hotplug"
hazardous_before: ["5.10.267", "5.15.218", "6.1.185", "6.6.154", "6.12.105", "6.18.45", "7.1.9", "7.2"]

definitions: [&there { target: { cpus: [1] } }]

setup: [migrate: 1]

events:
  leader: { <<: *there, event: "mem:alpha:x:u", period: 1, sample: [ip] }
  middle: { <<: *there, event: "mem:beta:x:u", group: leader }
  last: { <<: *there, event: "mem:gamma:x:u", group: leader }
  elsewhere: { event: "mem:alpha:x:u", read: [time_enabled, time_running], target: { cpus: [0] } }

workload:
  - &calls [call: alpha, call: { function: beta, times: 2 }, call: { function: gamma, times: 3 }]
  - [migrate: 0, hotplug: { offline: 1 }, call: alpha, close: middle]
  - [hotplug: { online: 1 }, call: alpha, migrate: 1]
  - *calls
  - [close: last, close: leader]

expect:
  - { samples: leader, is: { ip: alpha } }
  - { counter: leader, is: { value: 1 } }
  - { counter: middle, is: { value: 2 } }
  - { counter: last, is: { value: 3 } }
  - { counter: elsewhere, is: { value: 2, time_running: time_enabled } }
