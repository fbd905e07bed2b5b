about: A disabled hardware counter stands still, goes on from where it was, and is cleared by a reset.

events:
  cycles: cycles:u

workload:
  - spin: { loops: 2_000_000 }
  - disable: cycles
  - read: { event: cycles, name: stopped }
  - spin: { loops: 2_000_000 }
  - read: { event: cycles, name: later }
  - enable: cycles
  - spin: { loops: 1_000_000 }
  - disable: cycles
  - read: { event: cycles, name: resumed }
  - reset: cycles

expect:
  - reads: stopped
    is: { value: "> 0" }
  - reads: later
    is: { value: stopped.value }
  - reads: resumed
    is: { value: "> stopped.value" }
  - counter: cycles
    is: { value: 0 }
