about: After its task has ended, a group read through any member still has every member and its final count.
links:
  - https://git.kernel.org/torvalds/c/050735b08ca8
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Fix+exit%28%29+vs+PERF_FORMAT_GROUP"

matrix:
  task:
    thread: { kind: thread, keys: {}, end: [post: go, wait: child] }
    zombie: { kind: fork, keys: {}, end: [post: go, wait: { task: child, reap: false }] }
    killed: { kind: fork, keys: { ends: SIGKILL }, end: [kill: child, wait: child] }

events:
  faults: { event: minor-faults:u, read: [group, id], target: { task: child } }
  alphas: { event: "mem:alpha:x:u", group: faults, read: [group, id] }
  betas: { event: "mem:beta:x:u", group: faults, read: [group, id] }

setup:
  - map: { name: heap, size: 5 pages }
  - $task.kind:
      <<: $task.keys
      name: child
      steps: [await: go, touch: heap, call: { function: alpha, times: 2 }, call: { function: beta, times: 3 }, post: done, await: go]

workload:
  - post: go
  - await: done
  - $task.end
  - read: faults
  - read: alphas
  - read: betas

expect:
  - reads: {}
    count: 3
    all: { nr: 3, values.value: [5, 2, 3], values.id: [faults, alphas, betas] }
