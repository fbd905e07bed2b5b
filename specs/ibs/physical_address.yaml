about: The physical address of a store is the one in the raw data, and two places in one page are just as far apart there.
use: shared.yaml

events:
  sampled: { <<: $ops, sample: [addr, phys_addr, raw] }

workload:
  - map: { name: page, size: 1 page, populate: true, locked: true }
  - store: { region: page, width: 8, times: 6_000_000, stride: 0 }
  - store: { region: page+0x128, width: 8, times: 6_000_000, stride: 0 }

expect:
  - samples: { event: sampled, addr: page+0, ibs_op.dc_phy_addr_valid: true }
    name: base
    all: { phys_addr: { all_of: [ibs_op.dc_phys_addr, multiple_of: 1 page] } }
  - samples: { event: sampled, addr: page+0x128, ibs_op.dc_phy_addr_valid: true }
    first: { phys_addr: base.last.phys_addr + 0x128 }
