about: A matrix value that nothing uses, and one that is wrong in one case only.
matrix:
  size: [4K, many]
  spare: [1, 2]
events:
  faults: minor-faults:u
workload:
  - map: { name: heap, size: $size }
