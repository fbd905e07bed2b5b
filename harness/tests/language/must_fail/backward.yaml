about: A full backward ring keeps the newest records, whole and in order.

events:
  faults:
    event: minor-faults:u
    period: 1
    sample: [time, addr]
    ring: { pages: 1, overwrite: true }

workload:
  - map: { name: heap, size: 4000K }
  - touch: heap

expect:
  - samples: { event: faults }
    count: 170 # 24-byte records in 4096 bytes; the 171st is half overwritten
    first: { addr: heap+3316K }
    last: { addr: heap+3996K }
    increasing: [addr]
  - records: { type: LOST }
    count: 0
