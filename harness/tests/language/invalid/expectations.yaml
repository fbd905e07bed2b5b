about: Expectations that could never mean what they say.

events:
  faults: { event: minor-faults:u, period: 1, sample: [time, addr], track: [comm] }

workload:
  - map: { name: heap, size: 16K }
  - poll: faults

expect:
  - samples: { event: faults }
    all: { data_page_size: 4K, adr: heap, addr: haep }
    first: { time: "> start" }
    any: {}
  - samples: { event: fault }
  - records: COM
  - records: COMM
    all: { cpu: 0 }
  - counter: faults
    is: { lost: 0 }
  - count: 4
