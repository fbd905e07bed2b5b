about: A backward ring keeps the newest samples whole and in order, with their raw data.

matrix:
  unit: { ibs_op: { name: ibs_op, address: rip, kept: 42 }, ibs_fetch: { name: ibs_fetch, address: lin_addr, kept: 64 } }

events:
  sampled: { event: "${unit.name}//", period: 50_000, sample: [ip, time, raw], ring: { pages: 1, overwrite: true } }

workload:
  - spin: { loops: 2_000_000 }
  - zigzag: { loops: 12_000_000 }

expect:
  - samples: sampled
    count: ${unit.kept} - 1..${unit.kept}
    increasing: [time]
    none: { ip: spin }
  - samples: { event: sampled, exact_ip: true }
    all: { ip: "${unit.name}.${unit.address}" }
