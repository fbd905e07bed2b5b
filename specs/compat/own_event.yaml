about: A 32-bit task can open a breakpoint on itself, and reads its count as 64 bits.
use: ../programs/shared.yaml
requires: [x86_64, ia32, breakpoints]

workload:
  - $new_data
  - fork: { name: program, steps: [command: { run: [$tasks, work=1, open_own, work=2, report_count], cflags: $ia32.cflags }] }
  - wait: program
  - $read_data

expect:
  - { calls: data, is: { result: 8, data.u64@0: 2 } }
