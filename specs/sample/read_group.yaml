about: A sample's group read has every member's count and id in order, whichever member took the sample.

matrix:
  format:
    values: { read: [], is: {} }
    ids: { read: [id], is: { values.id: [leader, counting, sibling] } }
    times: { read: [time_enabled, time_running, id], is: { values.id: [leader, counting, sibling], time_enabled: "> 0" } }

definitions:
  - &member { read: [group, $format.read] }

events:
  leader: { <<: *member, event: mem:alpha:x:u, period: 2, sample: [read] }
  counting: { <<: *member, event: minor-faults:u, group: leader }
  sibling: { <<: *member, event: mem:beta:x:u, period: 3, sample: [read], group: leader }

workload:
  - map: { name: heap, size: 8 pages }
  - touch: heap
  - call: { function: alpha, times: 2 }
  - call: { function: beta, times: 3 }
  - call: { function: alpha, times: 2 }

expect:
  - { samples: leader, sequence: [read.values.value: [2, 8, 0], read.values.value: [4, 8, 3]] }
  - { samples: sibling, is: { read.values.value: [2, 8, 3] } }
  - { samples: {}, all: { read: { <<: $format.is, nr: 3 } } }
