about: The highest precise level that cycles get is 2, and its samples come from IBS.

events:
  precise: { event: "cycles:P", period: 200_000, sample: [ip, raw] }

workload:
  - spin: { loops: 5_000_000 }

expect:
  - { attr: precise, is: { precise_ip: 2 } }
  - { samples: precise, all: { ibs_op.val: true } }
