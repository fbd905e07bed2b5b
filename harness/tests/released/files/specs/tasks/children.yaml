about: A child's faults are told apart from its parent's.
since: "4.1"
links: [https://example.org/children]

definitions:
  sampler: &sampler { event: minor-faults:u, period: 1, sample: [tid, time, addr] }
  work: &work
    - touch: heap+4K

matrix:
  task: [thread, fork]
  heap:
    small: { size: 8K, faults: 2 }

events:
  faults: { <<: *sampler, inherit: true, ring: 1 }
  anchor: dummy:u

workload:
  - map: { name: heap, size: $heap.size }
  - store: heap
  - $task: { name: child, steps: [*work] }
  - wait: child

expect:
  - samples: { event: faults, addr: heap }
    sequence:
      - { task: main, addr: heap+0 }
      - { task: child, addr: heap+4K }
  - counter: faults
    is: { value: ">= ${heap.faults}" }
