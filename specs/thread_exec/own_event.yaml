about: An event that a second thread opened on itself goes on counting after its exec changes its tid.
use: ../programs/shared.yaml
requires: [breakpoints]

# The thread does 2 of the work before its exec and 8 after it, and then writes the count to the file.
workload:
  - $new_data
  - fork: { name: program, steps: [command: { run: [$tasks, exec_in_thread=1], cflags: $native.cflags }] }
  - wait: program
  - $read_data

expect:
  - { calls: data, is: { result: 8, data.u64@0: 10 } }
