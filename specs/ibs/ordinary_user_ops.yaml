about: An ordinary user gets an op's raw data and virtual address, but not its physical address.
requires: [hardware, ibs, ibs_mode_filter]

setup:
  - drop_privilege

events:
  sampled: { event: "ibs_op/cnt_ctl,swfilt/u", period: 200_000, sample: [addr, raw] }
  physical: { event: ibs_op/swfilt/u, period: 200_000, sample: [phys_addr], fails: EACCES }

workload:
  - map: { name: heap, size: 1 page, populate: true }
  - store: { region: heap, width: 8, times: 6_000_000, stride: 0 }

expect:
  - samples: sampled
    all: { raw.u64@52: 0 } # this register holds the physical address
  - samples: { event: sampled, addr: heap }
    all: { ibs_op.dc_lin_addr: addr }
