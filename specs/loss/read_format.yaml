about: PERF_FORMAT_LOST is a running total, which neither a LOST record, a read nor a reset clears.
since: "6.0"

matrix:
  beside: [[], [time_enabled, time_running, id]]

events:
  faults: { event: minor-faults:u, period: 1, sample: [ip, tid, addr], read: [lost, $beside], ring: { pages: 1, drain: manual } }

workload:
  - map: { name: first, size: 130 pages } # 127 samples fit in the ring
  - map: { name: second, size: 134 pages }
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
    sequence: [{ value: 0, lost: 0 }, { value: 130, lost: 3 }, { value: 264, lost: 10 }, { value: 0, lost: 10 }]

snapshot: { reads: faults }
