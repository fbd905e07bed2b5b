about: An ordinary user gets a fetch's raw data, but not its physical address.
use: shared.yaml
requires: [hardware, ibs, ibs_mode_filter]

setup:
  - drop_privilege

events:
  sampled: { event: ibs_fetch/swfilt/u, period: 100_000, sample: [raw] }

workload:
  - $work

expect:
  - samples: sampled
    all: { raw.u64@20: 0 } # this register holds the physical address
    any: { ibs_fetch.lin_addr: zigzag }
