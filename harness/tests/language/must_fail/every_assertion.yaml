about: Each kind of assertion fails, and all of them are reported.

events:
  faults: { event: minor-faults:u, period: 1, sample: [ip, tid, addr], track: [comm] }

workload:
  - map: { name: heap, size: 16K }
  - map: { name: idle, size: 4K }
  - store: heap+12K
  - rename: other_name
  - touch: { region: heap, size: 12K }

expect:
  - samples: faults
    count: faults.value + 1
    is: { task: main }
    any: { ip: load }
    none: { ip: store }
    last: { addr: heap+12K }
    increasing: [addr]
    stride: { addr: 4K }
    distinct: [ip]
    same: [ip]
    share: { of: { ip: touch }, is: ">= 76%" }
    before: { records: COMM }
  - samples: faults
    each: ip
    groups: 3
    count: 3
  - samples: { ip: touch }
    cycle: [addr: heap, addr: heap]
  - samples: { addr: idle }
    none: { ip: load }
  - counter: faults
    sum: { value: 5 }
