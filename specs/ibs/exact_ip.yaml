about: A sample's ip is that of the tagged op and is exact, unless the hardware marks the op's address as invalid.

matrix:
  # The driver reads fewer registers for an event that does not ask for raw data.
  data: { raw: [raw], none: [] }

events:
  sampled: { event: ibs_op/cnt_ctl/, period: 100_000, sample: [ip, $data] }

workload:
  - spin: { loops: 15_000_000 }

expect:
  - samples: sampled
    count: ">= 20"
    all: { ip: "> 0" }
  - samples: { event: sampled, ip: spin }
    share: { of: { exact_ip: true, ip: [spin.loop, spin.branch] }, is: ">= 80%" }
