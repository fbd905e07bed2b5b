about: A child that is forked after PERIOD samples at the new period.
keep_contexts: true

events:
  faults: { event: minor-faults:u, inherit: true, period: 100, sample: [tid, addr] }

setup:
  - migrate: 0

workload:
  - map: { name: heap, size: 7 pages }
  - period: { event: faults, value: 3 }
  - fork: { name: child, steps: [touch: heap] }

expect:
  - samples: faults
    sequence: [{ task: child, addr: heap+2 pages }, { task: child, addr: heap+5 pages }]
