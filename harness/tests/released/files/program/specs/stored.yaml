about: A stored capture is judged in place of a workload.
capture: ../../results/captures/fails.data

expect:
  - samples: faults
    count: 4
