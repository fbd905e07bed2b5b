about: A backward ring holds a tracepoint sample and a COMM for each rename, or the newest of them if it is small.

matrix:
  ring:
    roomy: { pages: 8, records: 222 }
    small: { pages: 1, records: 170 } # 4096 bytes of 24-byte records

events:
  calls:
    event: syscalls:sys_enter_prctl
    period: 1
    sample: [tid, period]
    track: [comm]
    ring: { pages: $ring.pages, overwrite: true }

workload:
  - repeat: { times: 111, steps: [rename: again] }

expect:
  - records: calls
    count: $ring.records
    cycle: [{ type: SAMPLE, task: main, period: 1 }, { type: COMM, task: main, comm: again }]
