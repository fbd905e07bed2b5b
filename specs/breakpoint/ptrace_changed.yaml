about: A breakpoint that ptrace moves, disables or changes in kind fires only as it was last set, and no child gets it.
requires: [x86_64, breakpoints]

definitions:
  - &everything [call: alpha, call: beta, call: gamma, load: cell]

setup:
  - map: { name: cell, size: 1 page, populate: true }
  - fork:
      name: child
      steps:
        - repeat: { times: 3, steps: [await: go, *everything, post: done] }
        - fork: { name: grandchild, steps: *everything }

workload:
  - ptrace: { task: child, set: { dr0: alpha, dr7: 1 } }
  - ptrace: { task: child, set: { dr0: beta } }
  - [post: go, await: done]
  - ptrace: { task: child, set: { dr7: 0 } }
  - ptrace: { task: child, set: { dr0: gamma } }
  - [post: go, await: done]
  # The first breakpoint now watches reads and writes, and the second watches an instruction.
  - ptrace: { task: child, set: { dr0: cell, dr1: gamma, dr7: 0x3_0005 } }
  - [post: go, await: done]

expect:
  - signals: SIGTRAP
    all: { task: child, code: TRAP_HWBKPT }
    sequence: [addr: beta, addr: gamma, addr: load]
