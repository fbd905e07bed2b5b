about: A mark that is set in each round bounds each round.
snapshot: none
events:
  faults: { event: minor-faults:u, period: 1, sample: [addr] }
workload:
  - command: { run: rounds.c, marks: [before, inside, after, tick], notes: [round] }
expect:
  - { samples: faults, between: [before, after], count: 6 }
  - { samples: faults, between: [after, before], count: 2 }
  - { name: opening, reads: before, count: 3 }
  - reads: after
    sequence: [value: opening.first.value + 1, value: opening.first.value + 4, value: opening.first.value + 8]
  - { reads: inside, between: [before, after], count: 3 }
  - { reads: inside, between: [after, before], count: 0 }
  - { reads: tick, count: 5000 }
  - { calls: round, between: [before, after], sequence: [value: 1, value: 2, value: 3] }
