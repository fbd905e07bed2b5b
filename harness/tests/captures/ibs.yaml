about: Both units of IBS sample loads, stores and branches, on base pages and on a huge one.
snapshot: none

events:
  ops: { event: ibs_op/cnt_ctl/, period: 1_000_003, sample: [ip, tid, time, raw] }
  fetches: { event: ibs_fetch//, period: 1_000_000, sample: [ip, tid, time, raw] }

setup:
  - map: { name: small, size: 64K, populate: true }
  - map: { name: big, size: 1 huge, pages: hugetlb, populate: true }

workload:
  - chase: { region: small, loops: 12_000_000 }
  - chase: { region: big, loops: 2_000_000 }
  - store: { region: big, width: 8, times: 4_000_000 }

expect:
  - samples: ops
