about: The driver reads the registers of an access for any one memory field, without raw data.
use: shared.yaml

matrix:
  field:
    addr: { name: addr, shows: { addr: heap } }
    phys_addr: { name: phys_addr, shows: { phys_addr: "> 0" } }
    data_src: { name: data_src, shows: { mem.op: load } }
    weight: { name: weight, shows: { weight: "> 0" } }
    weight_struct: { name: weight_struct, shows: { weight: "> 0", var2_w: ">= weight" } }

events:
  sampled: { <<: $frequent_ops, sample: [ip, $field.name] }

workload:
  - $scattered_loads

expect:
  - samples: { event: sampled, ip: chase.access, exact_ip: true }
    share: { of: $field.shows, is: ">= 15%" }
