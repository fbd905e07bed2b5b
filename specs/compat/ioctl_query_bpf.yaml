about: QUERY_BPF lists a tracepoint's programs for a 32-bit task, though the request's number has the size of a 32-bit pointer.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Fcore%3A+Wire+up+compat+PERF_EVENT_IOC_QUERY_BPF%2C+PERF_EVENT_IOC_MODIFY_ATTRIBUTES"
use: ../programs/shared.yaml
hazardous_before: ["4.16"]

# A BPF program on a tracepoint affects every event on that tracepoint, across the whole machine.
alone: true

events:
  calls: syscalls:sys_enter_getsid

# The argument holds the capacity, the number of ids returned and the ids, each in 32 bits.
workload:
  - bpf: { name: attached, type: tracepoint, returns: 1 }
  - attach: { event: calls, bpf: attached }
  - $new_data
  - syscall: { call: pwrite64, args: [61, { words: [2] }, 8, 0] }
  - syscall: { call: dup3, args: [{ event: calls }, 60, 0] }
  - fork: { name: program, steps: [command: { run: [$tasks, ioctl=0xc004240a], cflags: $ia32.cflags }] }
  - wait: program
  - $read_data

expect:
  - { calls: data, is: { data.u32@4: 1, data.u32@8: attached.id } }
