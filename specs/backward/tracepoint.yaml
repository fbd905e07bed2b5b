about: A backward ring holds a tracepoint sample and a COMM for each rename, or the newest of them if it is small.

matrix:
  ring:
    roomy: { size: 128K, records: 2782 }
    small: { size: 64K, records: 2730 } # 64K of 24-byte records

events:
  calls:
    event: syscalls:sys_enter_prctl
    period: 1
    sample: [tid, period]
    track: [comm]
    ring: { size: $ring.size, overwrite: true }

workload:
  - repeat: { times: 1391, steps: [rename: again] }

expect:
  - records: calls
    count: $ring.records
    cycle: [{ type: SAMPLE, task: main, period: 1 }, { type: COMM, task: main, comm: again }]
