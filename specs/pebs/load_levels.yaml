about: A precise load's data source names a cache level that fits the access pattern, and does not report a locked access.
requires: [pebs, mem_loads]

events:
  loads: { event: "cpu/mem-loads,ldlat=3/upp", period: 251, sample: [addr, data_src] }

setup:
  - map: { name: hot, size: 4K, populate: true }
  - map: { name: cold, size: 8M, populate: true }

workload:
  - chase: { region: hot, loops: 3_000_000 }
  - chase: { region: cold, loops: 500_000 }

expect:
  - samples: { event: loads, addr: [hot, cold] }
    all: { mem.op: load, mem.level: present, mem.result: present, mem.tlb: present, mem.lock: absent }
  - samples: { event: loads, addr: hot }
    any: { mem: { level: [l0, l1], result: hit, snoop: none, tlb: l1|l2|hit, remote: absent } }
  - samples: { event: loads, addr: cold }
    any: { mem.level: { not: [l0, l1] } }

snapshot: shape
