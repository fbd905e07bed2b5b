about: Events on one tracepoint each keep their own filter, fields and state.

events:
  small: { event: syscalls:sys_enter_lseek, filter: offset < 3, period: 1, sample: [raw, id] }
  large: { event: syscalls:sys_enter_lseek, filter: offset > 1, period: 1, sample: [id, tid, raw], group: small }
  counting: syscalls:sys_enter_lseek
  idle: { event: syscalls:sys_enter_lseek, start: disabled }

workload:
  - syscall: { call: lseek, args: [900, 1, 0], fails: EBADF }
  - syscall: { call: lseek, args: [900, 2, 0], fails: EBADF }
  - syscall: { call: lseek, args: [900, 3, 0], fails: EBADF }
  - close: counting
  - syscall: { call: lseek, args: [900, 4, 0], fails: EBADF }

expect:
  - samples: small
    all: { id: small }
    sequence: [{ trace.offset: 1 }, { trace.offset: 2 }]
  - samples: large
    all: { id: large }
    sequence: [{ trace.offset: 2 }, { trace.offset: 3 }, { trace.offset: 4 }]
  - { counter: counting, is: { value: 3 } }
  - { counter: idle, is: { value: 0 } }
