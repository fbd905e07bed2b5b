about: The ID ioctl gives a 32-bit task all 64 bits of the id, whether the request's number has the size of its pointer or of the id.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Handle+compat+ioctl"
use: ../programs/shared.yaml

matrix:
  request: { size_4: { number: "0x80042407" }, size_8: { number: "0x80082407" } }

events:
  faults: { event: minor-faults:u, read: [id] }

workload:
  - $new_data
  - syscall: { call: pwrite64, args: [61, { words: [-1, 7] }, 16, 0] }
  - syscall: { call: dup3, args: [{ event: faults }, 60, 0] }
  - fork: { name: program, steps: [command: { run: [$tasks, "ioctl=${request.number}"], cflags: $ia32.cflags }] }
  - wait: program
  - $read_data

expect:
  - { calls: data, is: { data.u64@0: faults.id, data.u64@8: 7 } }
