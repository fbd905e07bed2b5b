about: A sample's callchain is walked from the interrupt, so that its addresses belong to one stack.
use: shared.yaml

events:
  sampled: { <<: $ops, period: 50_000, sample: [ip, callchain], exclude_callchain_kernel: true }

workload:
  - call: { function: alpha, times: 400_000, depth: 1 }

expect:
  # Once the return has retired, the stack is the caller's. A chain that began at the return would skip that caller.
  - samples: { event: sampled, ip: alpha.return, exact_ip: true }
    count: ">= 3"
    share: { of: { callchain.1: { not: alpha.return } }, is: ">= 50%" }
  - samples: { event: sampled, ip: [alpha, frame1] }
    share: { of: { callchain: { contains: enter } }, is: ">= 50%" }
