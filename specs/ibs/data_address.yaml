about: The sample of a load or a store has the instruction's own address, and the address and width of its access.
use: shared.yaml

matrix:
  access:
    load: { step: load, loads: true, stores: false }
    store: { step: store, loads: false, stores: true }
  width: [1, 8]

events:
  sampled: { <<: $ops, sample: [ip, addr, data_src, raw] }

workload:
  - map: { name: heap, size: 1 page, populate: true }
  - $access.step: { region: heap+0x128, width: $width, times: 6_000_000, stride: 0 }

expect:
  - samples: { event: sampled, addr: heap, exact_ip: true }
    count: ">= 3"
    all:
      ip: "${access.step}.access${width}"
      addr: heap+0x128
      mem.op: $access.step
      mem.lock: absent
      ibs_op: { dc_lin_addr: addr, ld_op: $access.loads, st_op: $access.stores, mem_width: $width }
