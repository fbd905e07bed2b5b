about: A conditional branch in user mode passes the no_tx filter, but not the filters for transactions, indirect jumps or the kernel.
requires: $filter.requires

# `pebs` limits the filters for transactions to Intel PMUs.
matrix:
  filter:
    no_tx: { bits: [any, no_tx, user], kept: ">= 70%", requires: [pebs, branch_stack] }
    in_tx: { bits: [any, in_tx, abort_tx, user], kept: "0%", requires: [pebs, branch_stack] }
    ind_jump: { bits: [ind_jump, user], kept: "0%", requires: [branch_stack] }
    kernel: { bits: [any, kernel], kept: "0%", requires: [branch_stack] }

events:
  cycles: { event: "cycles:u", period: 400_009, sample: [ip, branch_stack], branch_sample_type: $filter.bits }

workload:
  - spin: { loops: 10_000_000 }

expect:
  - samples: { event: cycles, ip: spin }
    count: ">= 5"
    share: { of: { branches.to: { contains: spin.loop } }, is: $filter.kept }

snapshot: none
