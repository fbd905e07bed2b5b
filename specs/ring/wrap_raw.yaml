about: A tracepoint's payload is whole, whichever of its words falls on the end of the ring.

events:
  calls:
    event: syscalls:sys_enter_lseek
    period: 1
    sample: [tid, raw]
    ring: { pages: 1, drain: manual }

workload:
  # 72-byte records are 9 words, an odd number. So as many records as the ring has words start once at each word.
  - repeat:
      times: 1 page / 8 / 52 + 1
      steps:
        - repeat: { times: 52, steps: [syscall: { call: lseek, args: [9999, 0x1122334455667788, 77], fails: EBADF }] }
        - drain: calls

expect:
  - samples: calls
    count: 1 page / 8 / 52 * 52 + 52
    all: { task: main, trace: { fd: 9999, offset: 0x1122334455667788, whence: 77 } }

snapshot: none
