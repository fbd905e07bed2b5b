about: A CPU-wide event with sigtrap is refused, because it has no task to send SIGTRAP to.
since: "5.13"

events:
  on_task: { event: dummy:u, sigtrap: true, remove_on_exec: true, target: { task: main, cpus: [0] } }
  on_cpu: { event: dummy:u, sigtrap: true, remove_on_exec: true, target: { cpus: [0] }, fails: EINVAL }
