about: An event on a cgroup gets the task records of that cgroup's tasks, and of no others.

events:
  names: { event: dummy:u, track: [comm], target: { cgroup: box, cpus: [0] } }

setup:
  - migrate: 0
  - cgroup: { create: box }

workload:
  - fork: { name: child, steps: [rename: before, cgroup: { enter: box }, rename: inside, post: done, await: leave] }
  - await: done
  - rename: outside
  - post: leave

expect:
  - records: COMM
    is: { task: child, comm: inside }
