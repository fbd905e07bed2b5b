about: A hardware breakpoint and a uprobe on one instruction each count every call.

events:
  broken: "mem:alpha:x:u"
  probed: "uprobe:alpha"

workload:
  - call: { function: alpha, times: 5 }

expect:
  - { counter: {}, count: 2, all: { value: 5 } }

known_bug:
  bug: arm64-breakpoint-and-uprobe-kill-task
  ends: SIGILL
