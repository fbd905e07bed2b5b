about: Hiding the physical address from an ordinary user does not hide what the TLBs did.
requires: [hardware, ibs, ibs_mode_filter, "linux:7.1"]

setup:
  - drop_privilege

events:
  sampled: { event: "ibs_op/cnt_ctl,swfilt/u", period: 200_000, sample: [addr, data_src, raw] }

workload:
  - map: { name: heap, size: 1 page, populate: true }
  - store: { region: heap, width: 8, times: 6_000_000, stride: 0 }

expect:
  - samples: { event: sampled, addr: heap }
    any: { mem.tlb: present, ibs_op: { dc_phy_addr_valid: true, dc_phys_addr: absent } }
