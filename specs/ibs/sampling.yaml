about: Each unit of IBS gives one sample for each period, where the task was running.
use: shared.yaml

matrix:
  unit: [ibs_op, ibs_fetch]

events:
  sampled: { event: "${unit}//", period: 200_000, sample: [ip, tid, time, period] }

workload:
  - $work

expect:
  - samples: sampled
    name: taken
    count: ">= 5"
    all: { task: main, period: 200_000 }
    share: { of: { ip: zigzag, cpumode: user, exact_ip: true }, is: ">= 50%" }
    increasing: [time]
  - counter: sampled
    # The driver drops a sample that falls due just as the task is switched out.
    is: { value: { all_of: [">= 199_000 * taken.count", "<= 125% * 200_000 * taken.count + 1_000_000"] } }
