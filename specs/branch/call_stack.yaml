about: In call-stack mode, a branch stack holds the calls that have not returned, the innermost first.
requires: [branch_stack, lbr_call_stack]

matrix:
  event: [cycles:u, cycles:upp]

events:
  cycles: { event: $event, period: 200_003, sample: [ip, branch_stack], branch_sample_type: [call_stack, user] }

workload:
  - call: { function: alpha, depth: 1 }
  - sleep: 1ms
  - spin: { loops: 12_000_000, depth: 2 }

expect:
  - samples: { event: cycles, ip: spin }
    count: ">= 5"
    share:
      of:
        branches.from: { starts_with: [frame2.indirect_call, frame1.call, enter.call] }
        branches.to: { starts_with: [spin+0, frame2+0, frame1+0] }
      is: ">= 80%" # the interrupt may come after the function has returned
    none: { branches.to: { contains: alpha } }

snapshot: shape
