about: An ordinary user may watch neither a CPU nor another user's task.

events:
  cpu: { event: minor-faults:u, target: { cpus: [0] }, fails: EACCES }
  privileged_task: { event: minor-faults:u, target: { task: keeper }, fails: EACCES }
  on_one_cpu: { event: minor-faults:u, target: { task: keeper, cpus: [0] }, fails: EACCES }

workload:
  - fork: { name: keeper, steps: [await: done] }
  - drop_privilege
  - open: [cpu, privileged_task, on_one_cpu]
  - post: done
