about: The largest stack dump is cut to fit a record, and dyn_size stops where the stack ends.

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
      stack_user.dyn_size: stack + 40K - regs_user.sp # the workload's stacks are 40K each

snapshot: none
