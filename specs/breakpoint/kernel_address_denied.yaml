about: An ordinary user who may count kernel events still cannot set a breakpoint on a kernel address, at the open or later.

sysctl: { perf_event_paranoid: 1 }

# AArch64 has no breakpoints on kernel addresses for a single task, and refuses one before it asks for privilege.
per_arch:
  x86_64: { refusal: EPERM }
  aarch64: { refusal: EINVAL }

events:
  direct: { event: "mem:0xfffffdfffffffff8/8:w", fails: $arch.refusal }
  moved: { event: "mem:alpha:x", start: open }

workload:
  - drop_privilege
  - open: [direct, moved]
  - modify: { event: moved, to: "mem:0xfffffdfffffffff8/8:w", fails: $arch.refusal }
  - call: alpha

expect:
  - { counter: moved, is: { value: 1 } }
