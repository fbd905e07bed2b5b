about: With l3missonly, the fetch unit samples only fetches that miss the L3 cache.
use: shared.yaml
requires: [hardware, ibs, ibs_l3_filter]

events:
  sampled: { event: ibs_fetch/l3missonly/, period: 100_000, sample: [raw] }

workload:
  - $work

# A real CPU may have all of this code in its caches, and then gives no sample at all.
expect:
  - samples: { event: sampled, ibs_fetch.l3_miss: false }
    count: 0
  - samples: { event: sampled, ibs_fetch.l3_miss_only: false }
    count: 0
