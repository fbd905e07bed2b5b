about: A tracepoint on a CPU fires for every task there, and for none elsewhere.

events:
  calls:
    event: syscalls:sys_enter_lseek
    # No other program calls lseek with this offset.
    filter: offset == 0x7065726673
    period: 1
    sample: [tid, cpu]
    target: { cpus: [1] }

definitions: [&seek { syscall: { call: lseek, args: [900, 0x7065726673, 0], fails: EBADF } }]

alone: true

setup:
  - migrate: 0

workload:
  - *seek
  - fork: { name: child, steps: [migrate: 1, *seek] }
  - wait: child
  - migrate: 1
  - *seek

expect:
  - samples: calls
    sequence: [{ task: child, cpu: 1 }, { task: main, cpu: 1 }]
