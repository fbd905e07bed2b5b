about: After a change that is refused, a breakpoint that ptrace set is still enabled at its old place.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Fhw_breakpoint%3A+Enable+breakpoint+in+modify_user_hw_breakpoint"
requires: [x86_64, breakpoints]

matrix:
  change:
    kernel_address: { dr0: 0xffff_fdff_ffff_fff8 }
    misaligned: { dr1: cell+1 }
    # This value disables the first breakpoint, and makes the second an execution breakpoint of length 2, which is
    # invalid.
    control: { dr7: 0x40_0004 }

setup:
  - map: { name: cell, size: 1 page, populate: true }
  - fork: { name: child, steps: [await: go, call: alpha, store: cell+3] }

workload:
  # dr0 watches an instruction, and dr1 watches four bytes for writes.
  - ptrace: { task: child, set: { dr0: alpha, dr1: cell, dr7: 0xd0_0005 } }
  - ptrace: { task: child, set: $change, fails: EINVAL }
  - post: go

expect:
  - signals: SIGTRAP
    all: { task: child, code: TRAP_HWBKPT }
    sequence: [addr: alpha, addr: store]
