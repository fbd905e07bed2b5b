about: A task that crashes ends its case, though the main task waits for it.
events:
  faults: minor-faults:u
workload:
  - map: { name: sealed, size: 8K, prot: r, file: scratch }
  - fork: { name: child, steps: [store: sealed+4K, post: done] }
  - await: done
