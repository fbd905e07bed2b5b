about: An event keeps the count of a target that was killed, and hangs up, before the zombie is reaped and after.

setup:
  - map: { name: heap, size: 3 pages }
  - fork: { name: child, ends: SIGKILL, steps: [await: go, touch: heap, post: done, await: go] }

events:
  faults: { event: minor-faults:u, target: { task: child }, ring: { drain: manual } }
  late: { event: minor-faults:u, target: { task: child }, fails: ESRCH }

workload:
  - watch: faults
  - post: go
  - await: done
  - poll: { event: faults, via: epoll, name: alive }
  - kill: child
  - wait: { task: child, reap: false }
  - poll: { event: faults, via: epoll, name: zombie }
  - read: { event: faults, name: before }
  - open: late
  - wait: child

expect:
  - polls: alive
    is: { hup: false }
  - polls: zombie
    is: { hup: true }
  - counter: faults
    is: { value: { all_of: [3, before.value] } }
