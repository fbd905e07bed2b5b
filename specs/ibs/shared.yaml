shared:
  # Counting ops, not cycles, gives every instruction of a loop the same chance to be tagged.
  ops: { event: ibs_op/cnt_ctl/, period: 200_000 }
  # A CPU may run a short, predictable loop without fetching it, so this work has a branch that it cannot predict.
  work:
    - zigzag: { loops: 5_000_000 }
  # Loads that miss the caches are slow, so ops must be sampled more often to get enough of them.
  frequent_ops: { event: ibs_op/cnt_ctl/, period: 5_008, start: disabled }
  # The first region is larger than any second-level cache or TLB, and the second is larger than any L3 cache.
  scattered_loads:
    - map: { name: heap, size: 32M, populate: true }
    - enable: sampled
    - chase: { region: heap, loops: 400_000 }
  loads_from_memory:
    - map: { name: heap, size: 192M, populate: true }
    - enable: sampled
    - chase: { region: heap, loops: 300_000 }
