about: A pinned event keeps the only suitable counter, so a competing flexible event never runs and a competing pinned event cannot be read.
requires: [pebs] # `pebs` limits this spec to Intel PMUs

events:
  # This encoding selects the fixed counter for reference cycles.
  holder: { event: "cpu/event=0,umask=3/uD", read: [time_enabled, time_running] }
  flexible: { event: "cpu/event=0,umask=3/u", read: [time_enabled, time_running] }
  rival: { event: "cpu/event=0,umask=3/uD", start: disabled }

workload:
  - enable: rival
  - spin: { loops: 3_000_000 }
  - read: { event: rival, name: beaten }
  - disable: flexible # otherwise it would run once the holder stops

expect:
  - counter: holder
    is: { value: "> 0", time_running: time_enabled }
  - counter: flexible
    is: { value: 0, time_running: 0, time_enabled: "> 0" }
  - reads: beaten
    is: { bytes: 0 }

snapshot: none
