about: A 32-bit task can set a tracepoint's filter, though the request's number has the size of a 32-bit pointer.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Handle+compat+ioctl"
use: ../programs/shared.yaml

events:
  calls: { event: raw_syscalls:sys_enter, start: disabled }

# In a 32-bit task, getppid has the number 64.
workload:
  - $new_data
  - syscall: { call: pwrite64, args: [61, { text: id == 64 }, 8, 0] }
  - syscall: { call: dup3, args: [{ event: calls }, 60, 0] }
  - command: { run: [$tasks, ioctl=0x40042406, enable, getppid=3], cflags: $ia32.cflags }

expect:
  - { counter: calls, is: { value: 3 } }
