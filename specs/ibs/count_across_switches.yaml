about: IBS keeps the part of a period that it has counted when its task is switched out.

matrix:
  unit: [ibs_op, ibs_fetch]

events:
  sampled: { event: "${unit}//", period: 1_000_000, sample: [ip] }

workload:
  - repeat: { times: 200, steps: [zigzag: { loops: 50_000 }, sleep: 100us] } # each turn is a fraction of the period

expect:
  - samples: sampled
    name: taken
    count: ">= 2"
  - counter: sampled
    is: { value: ">= 999_000 * taken.count" }
