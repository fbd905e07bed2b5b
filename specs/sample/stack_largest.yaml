about: The largest stack dump is cut to fit a record, and dyn_size stops where the stack ends.

per_arch:
  x86_64: { slack: 0 }
  aarch64: { slack: 63 } # the kernel copies 64 bytes at a time, and does not finish the block that faults

matrix:
  beside:
    nothing: { sample: [], size: 65488 }
    other_fields: { sample: [ip, tid, addr, callchain], size: 65432 }

events:
  faults:
    event: minor-faults:u
    period: 1
    sample: [regs_user, stack_user, $beside.sample]
    sample_regs_user: [sp]
    sample_stack_user: 65528
    exclude_callchain_kernel: true
    ring: 32

workload:
  - map: { name: heap, size: 1 page }
  - store: { region: heap, stack: [1, 2, 3, 4] }

expect:
  - samples: faults
    is:
      length: 65528
      stack_user: { size: $beside.size, words: [1, 2, 3, 4] }
      # The workload's stacks are 40K each.
      stack_user.dyn_size: { all_of: ["<= stack + 40K - regs_user.sp", ">= stack + 40K - regs_user.sp - ${arch.slack}"] }

snapshot: none
