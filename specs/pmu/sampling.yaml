about: A hardware counter gives one sample for each period, where the task was running.

matrix:
  event: [cycles, instructions, branches]

events:
  counted: { event: "${event}:u", period: 200_003, sample: [ip, tid, time, period] }

workload:
  - spin: { loops: 12_000_000 }
  - spin: { for: 40ms }

expect:
  - samples: counted
    name: taken
    count: ">= 10"
    all: { task: main, period: 200_003, exact_ip: false }
    share: { of: { ip: spin, cpumode: user }, is: ">= 90%" } # an interrupt can skid
    increasing: [time]
  - counter: counted
    is: { value: { all_of: [">= 99% * 200_003 * taken.count", "<= 110% * 200_003 * taken.count + 400_006"] } }

snapshot: shape
