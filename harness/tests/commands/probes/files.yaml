about: Probes on a program, a library and a built-in function are all inherited, through two commands.
snapshot: none
setup: [migrate: 0]
events:
  jobs: { event: "uprobe:job", inherit: true }
  yields: { event: "uretprobe:libc:sched_yield", inherit: true, group: jobs }
  built_in: { event: "uprobe:alpha", inherit: true }
workload:
  - fork: { name: first, steps: [call: alpha, command: [sh, -c, "(:); (:)"]] }
  - wait: first
  - call: alpha
  - command: { run: crew.c, marks: [before, after], threads: [foreman, worker, child] }
expect:
  - { counter: [jobs, yields], count: 2, all: { value: 45 } }
  - { counter: built_in, is: { value: 2 } }
