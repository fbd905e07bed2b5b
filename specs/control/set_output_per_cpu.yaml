about: Events that are bound to a CPU may share a ring across tasks, but not across CPUs.

events:
  first_cpu: { event: dummy:u, target: { task: main, cpus: [0] } }
  same_cpu: { event: minor-faults:u, ring: none, target: { task: helper, cpus: [0] } }
  other_cpu: { event: minor-faults:u, ring: none, target: { task: main, cpus: [1] } }

setup:
  - thread: { name: helper, steps: [await: done] }

workload:
  - redirect: { event: same_cpu, to: first_cpu }
  - redirect: { event: other_cpu, to: first_cpu, fails: EINVAL }
  - post: done

snapshot: none
