about: A 32-bit task can move a breakpoint with MODIFY_ATTRIBUTES, though the request's number has the size of a 32-bit pointer.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Fcore%3A+Wire+up+compat+PERF_EVENT_IOC_QUERY_BPF%2C+PERF_EVENT_IOC_MODIFY_ATTRIBUTES"
since: "4.17"
use: ../programs/shared.yaml

events:
  moved: { event: $on_cell, start: open }
  # This event only supplies the new attr.
  model: { event: "mem:other_cell/4:w:u", start: open }

workload:
  - $new_data
  - syscall: { call: pwrite64, args: [61, { attr: model }, 72, 0] }
  - syscall: { call: dup3, args: [{ event: moved }, 60, 0] }
  - command: { run: [$tasks, work=1, other_work=2, ioctl=0x4004240b, work=4, other_work=8], cflags: $ia32.cflags }

expect:
  - { counter: moved, is: { value: 9 } }
