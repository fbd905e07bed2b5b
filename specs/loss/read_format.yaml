about: PERF_FORMAT_LOST is a running total, which neither a LOST record, a read nor a reset clears.
since: "6.0"

matrix:
  beside: [[], [time_enabled, time_running, id]]

events:
  faults: { event: minor-faults:u, period: 1, sample: [ip, tid, addr], read: [lost, $beside], ring: { size: 64K, drain: manual } }

workload:
  - map: { name: first, size: 2050 pages } # 2047 samples fit in the ring
  - map: { name: second, size: 2054 pages }
  - read: faults
  - touch: first
  - read: faults
  - drain: faults
  - touch: second
  - read: faults
  - reset: faults
  - read: faults

expect:
  - reads: faults
    sequence: [{ value: 0, lost: 0 }, { value: 2050, lost: 3 }, { value: 4104, lost: 10 }, { value: 0, lost: 10 }]

snapshot: { reads: faults }
