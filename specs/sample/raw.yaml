about: A tracepoint's raw data is its payload, padded so that the fields after it stay aligned.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf_counter%3A+Correct+PERF_SAMPLE_RAW+output"

events:
  calls:
    event: syscalls:sys_enter_lseek
    period: 1
    sample: [period, callchain, raw, regs_user, data_src]
    sample_regs_user: [arg0]
    exclude_callchain_kernel: true

workload:
  - syscall: { call: lseek, args: [9998, 0x1122334455667788, 77], fails: EBADF }
  - syscall: { call: lseek, args: [9999, 5, 78], fails: EBADF }

expect:
  - samples: calls
    all: { period: 1, callchain: [USER, syscall, enter], raw.length: 44, data_src: [0x5080021, 0x1e05080021] }
    sequence:
      - { trace: { fd: 9998, offset: 0x1122334455667788, whence: 77 }, regs_user.arg0: 9998 }
      - { trace: { fd: 9999, offset: 5, whence: 78 }, regs_user.arg0: 9999 }

snapshot: none
