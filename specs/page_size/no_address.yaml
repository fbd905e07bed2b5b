about: A sample with no data address has no data page size and no physical address.
since: "5.11"
use: shared.yaml
per_arch: $kernel_text

events:
  switches: { event: context-switches, period: 1, sample: [addr, phys_addr, data_page_size, code_page_size] }

workload:
  - sleep: 1ms

expect:
  - { samples: switches, all: { addr: 0, phys_addr: 0, data_page_size: 0, code_page_size: $arch.sizes } }

known_bug:
  bug: arm64-kernel-page-size-zero
  expect:
    - { samples: switches, all: { addr: 0, phys_addr: 0, data_page_size: 0, code_page_size: 0 } }

snapshot: none
