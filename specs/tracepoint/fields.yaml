about: A tracepoint's sample holds the arguments, the result and the task of each call.
requires: [global_pids]

events:
  enter: { event: syscalls:sys_enter_lseek, period: 1, sample: [tid, raw, period] }
  leave: { event: syscalls:sys_exit_lseek, period: 1, sample: [raw] }

workload:
  - syscall: { call: lseek, args: [900, 0x123456789a, 1], fails: EBADF }
  - syscall: { call: getppid }
  - syscall: { call: lseek, args: [901, 7, 2], fails: EBADF }

expect:
  - samples: enter
    all: { task: main, period: 1, trace.common_pid: main }
    sequence:
      - { trace: { fd: 900, offset: 0x123456789a, whence: 1 } }
      - { trace: { fd: 901, offset: 7, whence: 2 } }
  - samples: leave
    count: 2
    all: { trace.ret: -9 }
