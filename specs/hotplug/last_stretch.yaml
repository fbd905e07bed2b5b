about: When a CPU goes offline, its events' times are brought up to that moment and then stop.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Fcore%3A+Update+ctx+time+before+detaching+events"
hazardous_before: ["5.10.267", "5.15.218", "6.1.185", "6.6.154", "6.12.105", "6.18.45", "7.1.9", "7.2"]

definitions: [&timed { read: [time_enabled, time_running], target: { cpus: [1] } }]

setup: [migrate: 0]

events:
  leader: { <<: *timed, event: dummy:u }
  sibling: { <<: *timed, event: task-clock, group: leader }
  clock: { <<: *timed, event: cpu-clock:D }

workload:
  - [read: { event: leader, name: first }, sleep: 20ms, hotplug: { offline: 1 }, read: { event: leader, name: gone }]
  - [sleep: 2ms, hotplug: { online: 1 }, sleep: 2ms]

expect:
  - counter: { event: [leader, sibling, clock] }
    all: { time_enabled: ">= 19ms", time_running: time_enabled }
  - { counter: { event: [sibling, clock] }, all: { value: ">= 19ms" } }
  - { reads: gone, is: { time_enabled: ">= first.time_enabled + 19ms" } }
  - { counter: leader, is: { time_enabled: gone.time_enabled } }
