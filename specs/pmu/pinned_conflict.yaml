about: A pinned event keeps the only counter that fits, so a flexible rival never runs and a pinned one cannot be read.
requires: [pebs] # so the PMU is Intel's

events:
  # This code stands for the fixed counter of reference cycles.
  holder: { event: "cpu/event=0,umask=3/uD", read: [time_enabled, time_running] }
  flexible: { event: "cpu/event=0,umask=3/u", read: [time_enabled, time_running] }
  rival: { event: "cpu/event=0,umask=3/uD", start: disabled }

workload:
  - enable: rival
  - spin: { loops: 3_000_000 }
  - read: { event: rival, name: beaten }
  - disable: flexible # or it runs once the holder has stopped

expect:
  - counter: holder
    is: { value: "> 0", time_running: time_enabled }
  - counter: flexible
    is: { value: 0, time_running: 0, time_enabled: "> 0" }
  - reads: beaten
    is: { bytes: 0 }

snapshot: none
