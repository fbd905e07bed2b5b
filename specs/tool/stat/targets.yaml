about: -p counts every thread of the listed processes, and -t only the listed threads.
use: shared.yaml
requires: [breakpoints]
matrix:
  target:
    process: { is: "-p <main>", stores: 11, tasks: [main, helper, idle], count: 3 }
    processes: { is: "-p <child>,<main>", stores: 1111, tasks: [main, helper, idle, child, nested], count: 5 }
    thread: { is: "-t <helper>", stores: 10, tasks: [helper], count: 1 }
    threads: { is: "-t <nested>,<main>", stores: 1001, tasks: [main, nested], count: 2 }

recorder: perf stat -x, -e minor-faults/name=faults/u,{mem:<heap+8>:w:u,mem:<heap>:w:u} ${target.is}

setup:
  - $heap
  - thread: { name: helper, steps: [await: go, store: { region: heap, times: 10 }] }
  - thread: { name: idle, steps: [await: finish] }
  - fork:
      name: child
      steps:
        - thread: { name: nested, steps: [post: ready, await: go, store: { region: heap, times: 1000 }] }
        - await: go
        - store: { region: heap, times: 100 }
  - await: ready
workload:
  - store: heap
  - repeat: { times: 3, steps: [post: go] }
  - wait: helper
  - wait: child
  - post: finish

expect:
  - printed: $breakpoints
    sequence: [value: 0, value: $target.stores]
  - opens: minor-faults
    count: $target.count
    distinct: task
    all: { task: $target.tasks, cpu: -1, enable_on_exec: false }
