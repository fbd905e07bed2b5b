about: A sample's callchain is walked from the interrupt, so that its addresses belong to one stack.
use: shared.yaml

events:
  sampled: { <<: $ops, period: 50_000, sample: [ip, callchain], exclude_callchain_kernel: true }

workload:
  - call: { function: alpha, times: 600_000, depth: 1 }

expect:
  # The interrupt comes after the tagged op. A chain that began at that op would not fit the stack pointer.
  - samples: { event: sampled, ip: [alpha, frame1, enter], exact_ip: true }
    count: ">= 5"
    share: { of: { callchain.1: { not: ip } }, is: ">= 50%" }
  - samples: { event: sampled, ip: alpha }
    any: { callchain: { contains: enter } }
