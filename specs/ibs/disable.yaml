about: A disabled unit takes no samples and counts nothing, and goes on once it is enabled again.

matrix:
  unit: [ibs_op, ibs_fetch]

events:
  sampled: { event: "${unit}//", period: 100_000, sample: [ip] }

workload:
  - zigzag: { loops: 5_000_000 }
  - disable: sampled
  - read: { event: sampled, name: stopped }
  - mark: paused
  - spin: { loops: 5_000_000 }
  - read: { event: sampled, name: later }
  - enable: sampled
  - zigzag: { loops: 5_000_000 }

expect:
  - { samples: sampled, between: [start, paused] }
  - { samples: sampled, between: [paused, end], none: { ip: spin } }
  - { reads: later, is: { value: stopped.value } }
