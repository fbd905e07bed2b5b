about: The pid given to perf_event_open is looked up in the caller's namespace.

events:
  second: { event: minor-faults:u, period: 1, sample: [tid, addr], target: { raw_pid: 2 }, ring: 1 }
  nobody: { event: dummy:u, target: { raw_pid: 3 }, fails: ESRCH }

workload:
  - map: { name: heap, size: 2 pages }
  - unshare: { namespaces: [pid] }
  - fork:
      name: init
      steps:
        - fork: { name: child, steps: [await: go, store: heap+1 page] }
        - open: [second, nobody]
        - store: heap
        - post: go

expect:
  - { samples: { addr: heap }, is: { pid: 2, tid: 2, addr: heap+1 page } }
