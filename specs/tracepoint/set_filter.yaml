about: SET_FILTER refuses a bad filter and a second one, and a good one applies at once to live children too.
keep_contexts: true

events:
  calls: { event: syscalls:sys_enter_lseek, inherit: true }

definitions:
  - &one { syscall: { call: lseek, args: [900, 1, 0], fails: EBADF } }
  - &two { syscall: { call: lseek, args: [900, 2, 0], fails: EBADF } }

workload:
  - fork: { name: child, steps: [await: go, *one, *one, *two] }
  - filter: { event: calls, text: "no_such_field == 1", fails: EINVAL }
  - filter: { event: calls, text: "offset ==", fails: EINVAL }
  - *one
  - filter: { event: calls, text: "offset == 2" }
  - filter: { event: calls, text: "offset == 1", fails: EEXIST }
  - *one
  - *two
  - post: go

expect:
  - counter: calls
    is: { value: 3 }
