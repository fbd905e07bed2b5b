about: The kernel ignores whatever lies beyond the size that an attr declares.

events:
  # Offset 92 is the clock, which would be invalid; 110 and 116 are reserved.
  first: { event: minor-faults:u, size: 64, use_clockid: true, bytes: { 92: [99] } }
  unset: { event: minor-faults:u, size: 0, bytes: { 110: [1] } }
  just_short: { event: minor-faults:u, size: 110, bytes: { 110: [1] } }
  just_long: { event: minor-faults:u, size: 111, bytes: { 110: [1] }, fails: EINVAL }
  tail: { event: minor-faults:u, size: 256, bytes: { 256: [1] } }

workload:
  - map: { name: heap, size: 2 pages }
  - touch: heap

expect:
  - counter: {}
    count: 4
    all: { value: 2 }
