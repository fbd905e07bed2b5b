about: When a task moves between core types, each type's precise event has the stores that were made there.
requires: [pebs, mem_stores, "pmu:cpu_core", "pmu:cpu_atom"]

events:
  big: &stores { event: cpu_core/mem-stores/upp, period: 50_021, sample: [ip, tid, addr, cpu, data_src] } # CPU 0
  small: { <<: *stores, event: cpu_atom/mem-stores/upp } # CPU 1

setup:
  - migrate: 0
  - map: { name: heap, size: 4K, populate: true }

workload:
  - store: { region: heap+8, width: 8, times: 6_000_000, stride: 0 }
  - migrate: 1
  - store: { region: heap+16, width: 8, times: 6_000_000, stride: 0 }
  - migrate: 0
  - store: { region: heap+24, width: 8, times: 6_000_000, stride: 0 }

expect:
  - samples: { event: big, addr: heap }
    all: { addr: [heap+8, heap+24], cpu: 0, task: main, mem.op: store }
    first: { addr: heap+8 }
    last: { addr: heap+24 }
  - samples: { event: small, addr: heap }
    all: { addr: heap+16, cpu: 1, task: main, mem.op: store }

snapshot: shape
