about: New threads and processes are counted at any depth and across an exec, unless -i is given.
use: shared.yaml
requires: [breakpoints]
matrix:
  mode:
    started: { options: "-- <workload>", inherit: true, stores: 11111 }
    started_alone: { options: "-i -- <workload>", inherit: false, stores: 1 }
    process: { options: "-p <main>", inherit: true, stores: 11111 }
    process_alone: { options: "--no-inherit -p <main>", inherit: false, stores: 1 }
    thread: { options: "-t <main>", inherit: true, stores: 11111 }

recorder: perf stat -x, -e minor-faults:u,{mem:<heap+8>:w:u,mem:<heap>:w:u} ${mode.options}

setup: [$heap]
workload:
  - store: heap
  - thread: { name: helper, steps: [store: { region: heap, times: 10 }] }
  - fork:
      name: child
      steps:
        - store: { region: heap, times: 100 }
        - fork: { name: grandchild, steps: [store: { region: heap, times: 1000 }] }
        - exec: other
        - map: { name: again, size: 1 page, at: heap }
        - store: { region: again, times: 10000 }
  - wait: helper
  - wait: child

expect:
  - printed: $breakpoints
    sequence: [value: 0, value: $mode.stores]
  - opens: { used: true }
    all: { task: main, inherit: $mode.inherit }
