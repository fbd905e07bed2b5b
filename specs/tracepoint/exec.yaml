about: A tracepoint event and its filter survive an exec, and an event with enable_on_exec sees the tracepoints in the rest of that exec.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf_counter%3A+Fix%2Fcomplete+ftrace+event+records+sampling"
keep_contexts: true

definitions:
  - &seeks
    - syscall: { call: lseek, args: [900, 0x7065726676, 0], fails: EBADF }
    - syscall: { call: lseek, args: [901, 0x7065726676, 0], fails: EBADF }
  - &wanted { event: syscalls:sys_enter_lseek, filter: fd == 901, inherit: true }

events:
  kept: *wanted
  waiting: { <<: *wanted, enable_on_exec: true, start: disabled }
  execs: { event: sched:sched_process_exec, period: 1, sample: [tid, raw], inherit: true, enable_on_exec: true, start: disabled }

workload:
  - fork: { name: child, steps: [*seeks, exec: { name: next, steps: *seeks }] }
  - wait: child
  - *seeks

expect:
  - { counter: kept, is: { value: 3 } }
  - { counter: waiting, is: { value: 1 } }
  - { samples: execs, is: { task: child, trace.filename: "/*/*" } }
