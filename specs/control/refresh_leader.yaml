about: A leader that reaches its REFRESH limit stops its whole group, but a sibling that reaches its limit stops only itself.

events:
  leader: { event: minor-faults:u, period: 1, read: [group], start: disabled }
  limited: { event: minor-faults:u, group: leader, period: 1, start: disabled }
  # page-faults fires first, so it sees the fault that stops the leader.
  counting: { event: page-faults:u, group: leader }

workload:
  - map: { name: heap, size: 10 pages }
  - refresh: { event: limited, count: 2 }
  - refresh: { event: leader, count: 5 }
  - touch: heap

expect:
  - counter: leader
    is: { values.value: [5, 2, 5] }
