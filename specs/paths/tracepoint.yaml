about: A tracepoint's payload is right, in a forward or backward ring buffer and however the event is attached.
requires: [global_pids]
keep_contexts: true

matrix:
  target:
    other_task: { keys: { target: { task: worker } }, before: [], after: [open: calls] }
    inherited: { keys: { inherit: true }, before: [open: calls], after: [] }
  backward: [false, true]

events:
  calls: { <<: $target.keys, event: syscalls:sys_enter_lseek, period: 1, sample: [tid, raw, cpu], overwrite: $backward }

workload:
  - $target.before
  - fork:
      name: worker
      steps: [migrate: 1, post: ready, await: go, syscall: { call: lseek, args: [900, 0x123456789a, 1], fails: EBADF }]
  - await: ready
  - $target.after
  - post: go

expect:
  - samples: calls
    is: { task: worker, cpu: 1, trace: { common_pid: worker, fd: 900, offset: 0x123456789a, whence: 1 } }
