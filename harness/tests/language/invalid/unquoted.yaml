about: A comparison with no quotes.
events:
  faults: minor-faults:u
expect:
  - samples: faults
    count: >= 10
