about: A group's values and times stay readable, and unchanged, once it is disabled or its task has exited.

events:
  faults: { event: minor-faults:u, read: [group, id, time_enabled, time_running], target: { task: child } }
  calls: { event: "mem:alpha:x:u", group: faults }

setup:
  - map: { name: heap, size: 5 pages }
  - thread:
      name: child
      steps: [await: go, touch: heap, call: { function: alpha, times: 2 }, post: done, await: leave, call: alpha]

workload:
  - post: go
  - await: done
  - disable: faults
  - read: { event: faults, name: stopped }
  - post: leave
  - wait: child

expect:
  - reads: stopped
    is: { values: [{ id: faults, value: 5 }, { id: calls, value: 2 }] }
  - counter: faults
    is: { values.0.value: 5, time_enabled: stopped.time_enabled, time_running: stopped.time_running }
  - counter: calls
    is: { value: 2 }
