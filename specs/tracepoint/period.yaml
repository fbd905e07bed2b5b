about: A tracepoint with a period of 3 samples every third hit, from the first on.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=trace%2Ftrace_event_perf%3A+remove+duplicate+samples+on+the+first+tracepoint+event"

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
    name: sampled
    count: 2
    all: { trace.pid: 0x7fffffff }

known_bug:
  link: https://git.kernel.org/torvalds/c/afe5960dc208
  on:
    kernel: >-
      <5.4.287 || >=5.5, <5.10.231 || >=5.11, <5.15.174 || >=5.16, <6.1.120 || >=6.2, <6.6.64 ||
      >=6.7, <6.11.11 || >=6.12, <6.12.2
  expect:
    - samples: calls
      sequence: [trace.pid: 0, trace.pid: 0, trace.pid: 0x7fffffff, trace.pid: 0x7fffffff]
  replaces: sampled
