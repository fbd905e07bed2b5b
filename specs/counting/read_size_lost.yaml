about: The lost count takes one more word for each event in a read.
since: "6.0"

events:
  single: { event: minor-faults:u, read: [time_enabled, time_running, id, lost] }
  leader: { event: minor-faults:u, read: [group, lost] }
  sibling: { event: dummy:u, group: leader, read: [lost] }

workload:
  - map: { name: heap, size: 3 pages }
  - touch: heap
  - read: { event: single, size: 39, fails: ENOSPC }
  - read: { event: single, size: 40, name: one }
  - read: { event: leader, size: 39, fails: ENOSPC }
  - read: { event: leader, size: 40, name: both }
  - read: { event: sibling, size: 16, name: own }

expect:
  - reads: one
    is: { bytes: 40, value: 3, id: single, lost: 0 }
  - reads: both
    is: { bytes: 40, values: [{ value: 3, lost: 0 }, { value: 0, lost: 0 }] }
  - reads: own
    is: { bytes: 16, value: 0, lost: 0 }
