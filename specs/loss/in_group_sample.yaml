about: A sample's group read carries each member's own lost count.
since: "6.0"

matrix:
  beside: [[], [id]]

definitions:
  - &member { period: 1, sample: [read], read: [group, lost, $beside] }

events:
  leader: { <<: *member, event: mem:alpha:x:u }
  second: { <<: *member, event: mem:beta:x:u, group: leader }
  third: { <<: *member, event: mem:gamma:x:u, group: leader }

workload:
  - pause: leader
  - pause: third
  - call: { function: alpha, times: 2 }
  - call: { function: gamma, times: 5 }
  - resume: leader
  - call: alpha
  - call: beta

expect:
  - { samples: leader, is: { read.values: [{ value: 3, lost: 2 }, { value: 0, lost: 0 }, { value: 5, lost: 5 }] } }
  - { samples: second, is: { read.values: [{ value: 3, lost: 2 }, { value: 1, lost: 0 }, { value: 5, lost: 5 }] } }
  - { records: LOST, is: { id: leader, lost: 2 } }
