about: An event that is not inherited sees its own task fork, and nothing of what the child does.

events:
  tasks: { event: dummy:u, track: [task, comm] }

workload:
  - fork: { name: child, steps: [rename: renamed, fork: { name: grandchild, steps: [] }] }
  - wait: child
  - thread: { name: worker, steps: [rename: renamed] }

expect:
  - records: tasks
    sequence: [{ type: FORK, tid: child }, { type: FORK, tid: worker }]

snapshot: transcript
