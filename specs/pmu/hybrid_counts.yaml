about: On a hybrid CPU, each core type's event counts a task only while it runs on that type.
requires: ["pmu:cpu_core", "pmu:cpu_atom"]

events:
  big: { event: cpu_core/instructions/u, read: [time_enabled, time_running] } # so CPU 0 is a big core
  small: { event: cpu_atom/instructions/u, read: [time_enabled, time_running] } # and CPU 1 a small one

setup:
  - migrate: 0

workload:
  - spin: { loops: 2_000_000 }
  - read: { event: small, name: small_unused }
  - migrate: 1
  - read: { event: big, name: big_left }
  - spin: { loops: 2_000_000 }
  - read: { event: big, name: big_idle }
  - migrate: 0
  - spin: { loops: 2_000_000 }

expect:
  - reads: small_unused
    is: { value: 0, time_running: 0 }
  - reads: big_idle
    is: { value: { all_of: ["> 0", big_left.value] }, time_running: big_left.time_running }
  - counter: big
    is: { value: "> big_idle.value" }
  - counter: small
    is: { value: "> 0", time_running: "> 0" }

snapshot: none
