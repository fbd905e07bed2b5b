about: Tracepoints keep working after the kernel drops a hit that occurred while it was writing another tracepoint's sample.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf_events%3A+Fix+bad+software%2Ftrace+event+recursion+counting"
requires: [x86_64]
hazardous_before: ["3.0"]

events:
  # The copy of the stack faults in the kernel when it reaches the stack's end.
  calls: { event: syscalls:sys_enter_getsid, period: 1, sample: [regs_user, stack_user], sample_regs_user: [sp], sample_stack_user: 32K }
  nested: exceptions:page_fault_kernel
  faults: minor-faults:u

workload:
  - map: { name: heap, size: 2 pages }
  - repeat: { times: 3, steps: [syscall: { call: getsid, args: [0] }] }
  - touch: heap

expect:
  - { samples: calls, count: 3, all: { stack_user.dyn_size: "< 32K" } }
  - { counter: faults, is: { value: 2 } }
