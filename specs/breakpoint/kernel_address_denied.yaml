about: An ordinary user who may count kernel events still cannot set a breakpoint on a kernel address, at the open or later.

sysctl: { perf_event_paranoid: 1 }

events:
  direct: { event: "mem:0xfffffdfffffffff8/8:w", fails: EPERM }
  moved: { event: "mem:alpha:x", start: open }

workload:
  - drop_privilege
  - open: [direct, moved]
  - modify: { event: moved, to: "mem:0xfffffdfffffffff8/8:w", fails: EPERM }
  - call: alpha

expect:
  - { counter: moved, is: { value: 1 } }
