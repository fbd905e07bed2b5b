about: A tracepoint with a period of 3 samples every third hit, from the first on.

events:
  calls: { event: syscalls:sys_enter_getsid, period: 3, sample: [raw] }

workload:
  - repeat:
      times: 2
      steps:
        - repeat: { times: 2, steps: [syscall: { call: getsid, args: [0] }] }
        - syscall: { call: getsid, args: [0x7fffffff], fails: ESRCH }

expect:
  - samples: calls
    count: 2
    all: { trace.pid: 0x7fffffff }

known_bug:
  link: https://git.kernel.org/torvalds/c/afe5960dc208
  on: { kernel: "<6.13" }
  expect:
    - samples: calls
      first: { trace.pid: 0 }
      count: "> 2"
