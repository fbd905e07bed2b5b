about: A filter applies to every tracepoint that the -e before it matches, and to no other.
requires: [tracefs, kernel_events]

recorder: >-
  perf stat -x, -e syscalls:sys_enter_fsync -e 'syscalls:sys_enter_f*sync' --filter 'fd > 900' --filter 'fd < 903'
  -- <workload>

workload:
  - syscall: { call: fsync, args: [900], fails: EBADF }
  - syscall: { call: fsync, args: [901], fails: EBADF }
  - syscall: { call: fsync, args: [903], fails: EBADF }
  - syscall: { call: fdatasync, args: [902], fails: EBADF }
  - syscall: { call: fdatasync, args: [903], fails: EBADF }

expect:
  - ioctls: { request: SET_FILTER }
    count: 2
    all: { text: (fd > 900) && (fd < 903) }
  - printed: recorder
    sequence: [value: 3, value: 1, value: 1]
