about: A unit that stops before the end of its period has counted the part that passed.

events:
  cycles: cycles:D
  ops: { event: ibs_op//, period: 0x7ff_0000 }
  fetches: { event: ibs_fetch//, period: 0xf_fff0 }

workload:
  - zigzag: { loops: 20_000 }
  - disable: fetches
  - repeat: { times: 10, steps: [zigzag: { loops: 500_000 }, sleep: 100us] }

expect:
  - { counter: ops, is: { value: 50% * cycles.value..200% * cycles.value } } # the events start and stop one by one
  - { counter: fetches, is: { value: { all_of: ["> 1000", multiple_of: 16] } } }
