about: A breakpoint that ptrace sets takes one of the task's slots, and fires beside perf's.
requires: [x86_64]

setup:
  - map: { name: cell, size: 1 page, populate: true, shared: true }
  - fork: { name: child, steps: [await: go, call: alpha, store: cell] }

events:
  stores: { event: "mem:cell/1:w:u", target: { task: child } }
  spare: { event: "mem:cell+8/1:w:u", target: { task: child }, copies: { most: 8, until: ENOSPC } }

workload:
  - ptrace: { task: child, set: { dr0: alpha, dr7: 1 } }
  - open: [stores, spare]
  - ptrace: { task: child, set: { dr1: beta }, fails: ENOSPC }
  - post: go

expect:
  - counter: stores
    is: { value: 1 }
  - counter: spare
    is: { copies: 2, value: 0 }
  - signals: SIGTRAP
    is: { task: child, code: TRAP_HWBKPT, addr: alpha }
