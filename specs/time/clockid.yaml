about: With a clockid, each sample and sideband record has that clock's time, between the marks around it.

matrix:
  clock: [monotonic, monotonic_raw, realtime, boottime, tai]

events:
  faults:
    { event: minor-faults:u, period: 1, sample: [time], track: [comm, mmap_data], sample_id_all: true, clockid: $clock }

workload:
  - map: { name: heap, size: 3 pages }
  - mark: mapped
  - store: heap
  - mark: stored
  - rename: later
  - mark: renamed
  - touch: heap+1 page

expect:
  - records: faults
    sequence:
      - { type: MMAP, time: start..mapped }
      - { type: SAMPLE, time: mapped..stored }
      - { type: COMM, time: stored..renamed }
      - { type: SAMPLE, time: renamed..end, times: 2 }
