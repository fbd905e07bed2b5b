about: On AMD, whether or not a multiplexed event has a counter, its control page gives the count and the times that a read gives.
requires: [hardware, zen, free_cycle_counter, rdpmc, tsc_clock]

events:
  holder: { event: "branches:uD", start: disabled }
  held: { event: "branches:u", group: holder, copies: 5 }
  work: { event: "branches:u", target: { task: main, cpus: [0] }, read: [time_enabled, time_running], ring: 1 }

setup:
  - migrate: 0

workload:
  - map: { name: page, event: work, size: 2 pages }
  - spin: { loops: 2_000_000 }
  - enable: holder
  - spin: { for: 5ms }
  - read: { event: work, name: off_before }
  - read_page: { region: page, name: without }
  - read: { event: work, name: off_after }
  - disable: holder
  - sleep: 1ms # the event gets its next chance when the task is scheduled in
  - spin: { for: 5ms }
  - read: { event: work, name: on_before }
  - read_page: { region: page, name: with }
  - read: { event: work, name: on_after }

expect:
  - reads: without
    is:
      index: 0
      value: off_before.value
      time_enabled: 99% * off_before.time_enabled..101% * off_after.time_enabled
      time_running: 90% * off_before.time_running..110% * off_after.time_running
  - reads: with
    is:
      index: ">= 1"
      value: on_before.value..on_after.value
      time_enabled: 99% * on_before.time_enabled..101% * on_after.time_enabled
      time_running: 99% * on_before.time_running..101% * on_after.time_running

snapshot: none
