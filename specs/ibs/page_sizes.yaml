about: The sample of a store reports the size of the page that it wrote to.
use: shared.yaml

matrix:
  address: { sampled: [addr], left_out: [] }

events:
  sampled: { <<: $ops, sample: [ip, data_page_size, code_page_size, raw, $address] }

setup:
  - map: { name: small, size: 1 page, populate: true }
  - map: { name: big, size: 1 huge, pages: hugetlb, populate: true }

workload:
  - store: { region: small, width: 8, times: 6_000_000, stride: 0 }
  - store: { region: big+1M, width: 8, times: 6_000_000, stride: 0 }

expect:
  - samples: { event: sampled, ibs_op.dc_lin_addr: small }
    all: { data_page_size: 1 page, code_page_size: 1 page }
  - samples: { event: sampled, ibs_op.dc_lin_addr: big }
    all: { data_page_size: 1 huge, code_page_size: 1 page }

known_bug:
  bug: ibs-page-size-needs-addr
  cases: { address: [left_out] }
  expect:
    - samples: { event: sampled, ibs_op.dc_lin_addr: small }
      all: { data_page_size: 0, code_page_size: 1 page }
    - samples: { event: sampled, ibs_op.dc_lin_addr: big }
      all: { data_page_size: 0, code_page_size: 1 page }
