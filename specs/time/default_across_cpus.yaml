about: The default clock never steps back when a task moves to another CPU.

events:
  faults: { event: minor-faults:u, period: 1, sample: [time, cpu] }

workload:
  - migrate: 0
  - map: { name: heap, size: 2 pages }
  - repeat:
      times: 8
      steps: [store: heap, migrate: 1, store: heap+1 page, migrate: 0, advise: { region: heap, advice: dontneed }]

expect:
  - { samples: faults, order: arrival, count: 16, cycle: [cpu: 0, cpu: 1], increasing: [time] }

snapshot: transcript
