about: An inherited probe follows a program's threads and processes, which have names.
snapshot: none
matrix:
  event: ["uprobe:job", "uretprobe:job", "mem:job:x:u"]
  start:
    directly: { steps: [&crew { command: { run: crew.c, marks: [before, after], threads: [foreman, worker, child] } }] }
    in_a_child: { steps: [fork: { name: starter, steps: [exec: { name: next, steps: [*crew] }] }] }
setup: [migrate: 0]
events:
  jobs: { event: $event, inherit: true, period: 1, sample: [tid] }
workload: $start.steps
expect:
  - { counter: jobs, is: { value: 45 } }
  - { samples: { task: foreman }, count: 10 }
  - { samples: { tid: worker }, count: 30, all: { task: worker } }
  - { samples: { task: child }, count: 3, all: { pid: child } }
  - { samples: jobs, between: [before, after], count: 40 }
