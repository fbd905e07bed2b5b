about: A call that should have failed, and did not.
events:
  faults: { event: minor-faults:u, period: 1 }
workload:
  - period: { event: faults, value: 5, fails: EINVAL }
