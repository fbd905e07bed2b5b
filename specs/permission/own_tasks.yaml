about: An ordinary user may count and sample user mode in their own tasks.

events:
  own: { event: minor-faults:u, period: 1, sample: [ip, addr], track: [mmap, comm, task] }
  bound: { event: dummy:u, target: { task: main, cpus: [0] } }
  other: { event: minor-faults:u, target: { task: child } }
  stores: "mem:heap:w:u"

workload:
  - map: { name: heap, size: 3 pages }
  - fork: { name: child, steps: [drop_privilege, post: ready, await: go, touch: { region: heap, size: 2 pages }] }
  - drop_privilege
  - await: ready
  - open: [own, bound, other, stores]
  - touch: heap
  - post: go

expect:
  - samples: own
    count: 3
  - counter: other
    is: { value: 2 }
  - counter: stores
    is: { value: 1 }
