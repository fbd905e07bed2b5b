about: An enable_on_exec listener gets nothing for a rename, and then the exec's own COMM ahead of the new image's mappings.
links:
  - https://git.kernel.org/torvalds/c/e041e328c4b4
keep_contexts: true

matrix:
  task:
    own: { name: main, steps: &steps [rename: early, map: { name: text, size: 1 page, prot: rx }, exec: next] }
    child: { name: child, steps: [fork: { name: child, steps: *steps }] }

setup:
  - migrate: 0

events:
  side: { event: dummy:u, track: [comm, mmap], inherit: true, enable_on_exec: true, start: disabled }

workload:
  - $task.steps

expect:
  - { records: side, first: { type: COMM, task: $task.name, comm: next, comm_exec: true } }
  - { records: COMM, count: 1 }
  - { records: MMAP, any: { filename: workload } }
