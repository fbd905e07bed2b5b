about: Breakpoints and watchpoints have registers of their own, so a task that has no watchpoint left still gets a breakpoint.
requires: [aarch64]
alone: true

events:
  watchpoints: { event: "mem:0x10000/8:w:u", copies: { most: 17, until: ENOSPC } } # a CPU has at most 16
  calls: "mem:alpha:x:u"

workload:
  - call: { function: alpha, times: 3 }

expect:
  - { counter: calls, is: { value: 3 } }

snapshot: none
