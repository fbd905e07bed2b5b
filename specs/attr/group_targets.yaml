about: A sibling watches the same task and the same CPU as its leader.

events:
  anywhere: dummy:u
  other_task: { event: dummy:u, group: anywhere, target: { task: helper }, fails: EINVAL }
  one_cpu: { event: dummy:u, group: anywhere, target: { task: main, cpus: [0] }, fails: EINVAL }

  bound: { event: dummy:u, target: { task: main, cpus: [0] } }
  same_cpu: { event: dummy:u, group: bound }
  other_cpu: { event: dummy:u, group: bound, target: { task: main, cpus: [1] }, fails: EINVAL }
  any_cpu: { event: dummy:u, group: bound, target: { task: main }, fails: EINVAL }

setup:
  - thread: { name: helper, steps: [await: done] }

workload:
  - post: done
