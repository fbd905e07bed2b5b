about: A branch filter keeps its own type of branch, and no other.
requires: [branch_stack]

definitions:
  - &direct_call frame1.call
  - &conditional frame2.branch
  - &indirect_call frame2.indirect_call
  - &return alpha.return
  - &jump enter.jump

matrix:
  filter:
    any_return: { name: any_return, type: 6, kept: *return, dropped: [*direct_call, *conditional, *indirect_call, *jump] }
    call: { name: call, type: 4, kept: *direct_call, dropped: [*conditional, *indirect_call, *return, *jump] }
    ind_call: { name: ind_call, type: 5, kept: *indirect_call, dropped: [*direct_call, *conditional, *return, *jump] }
    cond: { name: cond, type: 1, kept: *conditional, dropped: [*direct_call, *indirect_call, *return, *jump] }

events:
  cycles:
    { event: "cycles:u", period: 200_003, sample: [branch_stack], branch_sample_type: [$filter.name, user, type_save] }

workload:
  - call: { function: alpha, times: 50_000, depth: 2 }

expect:
  - samples: cycles
    any: { branches.from: { contains: $filter.kept }, branches.type: { each: $filter.type } }
    none: { branches.from: { contains: { any_of: $filter.dropped } } }

snapshot: shape
