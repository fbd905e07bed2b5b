about: An ordinary user cannot open an IBS event that samples kernel mode.

matrix:
  event: { ibs_op: ibs_op//, ibs_fetch: ibs_fetch//, precise_cycles: "cycles:p" }

setup:
  - drop_privilege

events:
  sampled: { event: $event, period: 200_000, sample: [ip], fails: EACCES }
