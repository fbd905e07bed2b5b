about: A CPU-wide event can share a group only with CPU-wide events on the same CPU.

events:
  on_cpu: { event: dummy:u, target: { cpus: [0] } }
  same_cpu: { event: dummy:u, group: on_cpu }
  other_cpu: { event: dummy:u, group: on_cpu, target: { cpus: [1] }, fails: EINVAL }
  task_joins: { event: dummy:u, group: on_cpu, target: { task: main, cpus: [0] }, fails: EINVAL }

  on_task: { event: dummy:u, target: { task: main, cpus: [0] } }
  cpu_joins: { event: dummy:u, group: on_task, target: { cpus: [0] }, fails: EINVAL }
