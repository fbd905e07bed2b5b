about: A read needs room for its whole format, and returns just that much.

matrix:
  format:
    plain: { read: [], short: 7, size: 8 }
    enabled: { read: [time_enabled], short: 15, size: 16 }
    running: { read: [time_running], short: 15, size: 16 }
    all: { read: [time_enabled, time_running, id], short: 31, size: 32 }

events:
  faults: { event: minor-faults:u, read: $format.read }

workload:
  - map: { name: heap, size: 3 pages }
  - touch: heap
  - read: { event: faults, size: $format.short, fails: ENOSPC }
  - read: { event: faults, size: $format.size, name: exact }
  - read: { event: faults, size: 1 page, name: roomy }

expect:
  - reads: { name: [exact, roomy] }
    count: 2
    all: { bytes: $format.size, value: 3 }
