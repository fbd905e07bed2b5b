about: The group read in a sibling's samples lists the group's current members, as members join and leave.

events:
  leader: "mem:alpha:x:u"
  sampler: { event: "mem:beta:x:u", group: leader, period: 1, sample: [read], read: [group, id] }
  late: { event: "mem:gamma:x:u", group: leader }

workload:
  - call: { function: alpha, times: 7 }
  - call: beta
  - open: late
  - call: { function: gamma, times: 5 }
  - call: beta
  - close: late
  - call: beta

expect:
  - samples: sampler
    sequence:
      - { read.values.value: [7, 1], read.values.id: [leader, sampler] }
      - { read.values.value: [7, 2, 5], read.values.id: [leader, sampler, late] }
      - { read.values.value: [7, 3], read.values.id: [leader, sampler] }
