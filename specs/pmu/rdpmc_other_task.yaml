about: The control page of another task's event names no counter while the event is off, and holds all that it counted.

events:
  work: { event: instructions:uD, target: { task: child }, read: [time_enabled, time_running], ring: 1, start: disabled }

setup:
  - fork:
      name: child
      steps: [repeat: { times: 2, steps: [await: go, spin: { loops: 2_000_000 }, post: done] }, await: finish]

workload:
  - map: { name: page, event: work, size: 2 pages }
  - &round [enable: work, post: go, await: done, disable: work]
  - read_page: { region: page, name: first }
  - *round
  - read_page: { region: page, name: second }
  - read: { event: work, name: called }
  - post: finish

expect:
  - { reads: first, is: { index: 0, value: "> 0" } }
  - { reads: second, is: { index: 0, value: { all_of: ["> first.value", called.value] } } }

snapshot: none
