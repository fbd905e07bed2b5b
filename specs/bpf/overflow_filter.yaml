about: A BPF program on a sampling event drops a sample by returning 0, in children too, without affecting the count.
keep_contexts: true

matrix:
  program: { keeps: { returns: 1, samples: 5 }, drops: { returns: 0, samples: 1 } }

events:
  faults: { event: minor-faults:u, period: 1, sample: [addr], inherit: true }

workload:
  - map: { name: heap, size: 5 pages }
  - bpf: { name: verdict, returns: $program.returns }
  - store: heap
  - attach: { event: faults, bpf: verdict }
  - touch: { region: heap, size: 2 pages }
  - thread: { name: child, steps: [touch: heap] }

expect:
  - { samples: faults, count: $program.samples }
  - { counter: faults, is: { value: 5 } }
