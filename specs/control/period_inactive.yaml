about: The PERIOD ioctl on an enabled but inactive event discards the progress through the old period, and applies when the event runs again.

events:
  calls: { event: "mem:alpha:x:u", period: 1000, sample: [regs_user], sample_regs_user: [val0], target: { task: main, cpus: [0] } }

setup:
  - migrate: 0

workload:
  - call: { function: alpha, times: 2 }
  - migrate: 1
  - period: { event: calls, value: 3 }
  - migrate: 0
  - repeat: { times: 2, steps: [call: { function: alpha, times: 2 }, call: { function: alpha, regs: { val0: 3 } }] }

expect:
  - { samples: calls, count: 2, all: { regs_user.val0: 3 } }
