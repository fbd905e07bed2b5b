about: In frequency mode a breakpoint samples its first hit with period 1, and counts every hit as the period adapts.

events:
  calls: { event: "mem:alpha:x:u", freq: 100, sample: [period, regs_user], sample_regs_user: [val0] }

workload:
  - call: { function: alpha, regs: { val0: 1 } }
  - repeat: { times: 10, steps: [call: { function: alpha, times: 10 }, spin: { for: 1ms }] }

expect:
  - { samples: calls, first: { period: 1, regs_user.val0: 1 } }
  - { counter: calls, is: { value: 101 } }
