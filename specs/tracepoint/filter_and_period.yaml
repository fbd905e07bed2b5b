about: Only the hits that pass the filter count towards a period, across sleeps and however the event is attached.
keep_contexts: true
use: ../paths/shared.yaml

matrix:
  target: $every_way

# No other program calls lseek with this offset.
definitions:
  - &calls { event: syscalls:sys_enter_lseek, sample: [tid, raw] }
  - &wanted { syscall: { call: lseek, args: [900, 0x7065726674, 0], fails: EBADF } }
  - &third { syscall: { call: lseek, args: [903, 0x7065726674, 0], fails: EBADF } }
  - &other { syscall: { call: lseek, args: [900, 0x7065726675, 0], fails: EBADF } }

alone: true

setup: [migrate: 0]

events:
  first: { <<: [$target.keys, *calls], filter: offset == 0x7065726674, period: 3 }
  second: { <<: [$target.keys, *calls], filter: offset == 0x7065726675, period: 1, group: first }

workload:
  - $target.before
  - thread:
      name: worker
      steps:
        - migrate: 1
        - $target.inside
        - [post: ready, await: go]
        # Some kernels get the very first period wrong, which period.yaml shows.
        - [*wanted, *wanted, *wanted]
        - mark: settled
        - repeat: { times: 2, steps: [*wanted, *other, *wanted, sleep: 100us, *other, *third] }
  - await: ready
  - $target.after
  - post: go

expect:
  - { samples: first, between: [settled, end], count: 2, all: { task: worker, trace.fd: 903 } }
  - { samples: second, count: 4, all: { task: worker, trace.offset: 0x7065726675 } }
  - { counter: first, is: { value: 9 } }
