about: A unit that monitors a CPU samples each task that runs there under that task's own id.
since: "3.5"
alone: true

matrix:
  unit: [ibs_op, ibs_fetch]

events:
  sampled: { event: "${unit}//", period: 200_000, sample: [ip, tid], target: { cpus: [0] }, may_lose: true }

setup:
  - migrate: 0

workload:
  - map: { name: text, size: 1 page, code: true }
  - fork: { name: child, steps: [zigzag: { loops: 5_000_000, in: text }] }
  - wait: child
  - zigzag: { loops: 5_000_000 }

expect:
  - { samples: { event: sampled, ip: text, task: child }, count: ">= 3" }
  - { samples: { event: sampled, ip: zigzag, task: main }, count: ">= 3" }
  - { samples: { event: sampled, ip: text, task: main }, count: 0 }
