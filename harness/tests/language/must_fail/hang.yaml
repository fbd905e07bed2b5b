about: Tasks that wait for each other end their case at the timeout.
timeout: 3s
events:
  faults: minor-faults:u
workload:
  - map: { name: page, size: 4K, file: scratch }
  - fork: { name: child, steps: [await: first, post: second] }
  - await: second
  - post: first
