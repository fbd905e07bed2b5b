about: The ID ioctl gives each event, leader or sibling, the id that its reads and samples carry.

events:
  leader: { event: minor-faults:u, read: [id], period: 1, sample: [id] }
  sibling: { event: page-faults:u, group: leader, read: [id], period: 1, sample: [id] }

workload:
  - map: { name: heap, size: 1 page }
  - touch: heap
  - ioctl: { event: leader, request: ID, arg: { words: [0xffffffffffffffff, 7] }, name: of_leader }
  - ioctl: { event: sibling, request: ID, arg: { words: [0xffffffffffffffff, 7] }, name: of_sibling }
  - ioctl: { event: leader, request: ID, arg: 0, fails: EFAULT }

expect:
  - calls: of_leader
    is: { result: 0, data.u64@0: leader.id, data.u64@8: 7 }
  - calls: of_sibling
    is: { data.u64@0: { all_of: [sibling.id, "!= leader.id"] } }
  - { samples: leader, is: { id: leader } }
  - { samples: sibling, is: { id: sibling } }
