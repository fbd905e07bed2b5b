about: The PERIOD ioctl reads all 64 bits of the period from a 32-bit task.
use: ../programs/shared.yaml

matrix:
  period: { small: { value: 3, samples: 2 }, large: { value: 0x100000003, samples: 0 } }

events:
  writes: { event: $on_cell, period: 1, start: disabled }

workload:
  - $new_data
  - syscall: { call: pwrite64, args: [61, { words: [$period.value] }, 8, 0] }
  - syscall: { call: dup3, args: [{ event: writes }, 60, 0] }
  - command: { run: [$tasks, ioctl=0x40082404, enable, work=7], cflags: $ia32.cflags }

expect:
  - { samples: writes, count: $period.samples }
  - { counter: writes, is: { value: 7 } }
