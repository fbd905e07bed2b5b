about: Without use_clockid, the clockid field is not looked at.

events:
  plain: { event: page-faults:u, period: 1, sample: [time] }
  unused: { event: minor-faults:u, period: 1, sample: [time], clockid: 99, use_clockid: false }

workload:
  - map: { name: heap, size: 2 pages }
  - touch: heap

expect:
  - { samples: {}, count: 4, cycle: [event: plain, event: unused] }
