about: IBS follows its task to another CPU, and samples a child only if the child inherits it.

matrix:
  inherit: { plain: { is: false, samples: 0 }, inherited: { is: true, samples: ">= 5" } }

events:
  sampled: { event: ibs_op//, period: 200_000, sample: [ip, tid, cpu], inherit: $inherit.is }

setup:
  - migrate: 0

workload:
  - fork: { name: child, steps: [zigzag: { loops: 5_000_000 }] }
  - spin: { loops: 8_000_000 }
  - migrate: 1
  - spin: { loops: 8_000_000 }

expect:
  - samples: { event: sampled, ip: spin }
    all: { task: main }
    each: cpu
    groups: 2
  - samples: { event: sampled, ip: zigzag, task: child }
    count: $inherit.samples
