about: At perf_event_paranoid 0, an ordinary user may watch a CPU, but not take raw samples of every tracepoint.

sysctl: { perf_event_paranoid: 0 }

events:
  cpu: { event: minor-faults, target: { cpus: [0] } }
  counted: sched:sched_process_fork
  raw: { event: sched:sched_process_fork, period: 1, sample: [raw], fails: EPERM }
  own_calls: { event: syscalls:sys_enter_getppid, period: 1, sample: [raw] }
  all_calls: { event: syscalls:sys_enter_getppid, period: 1, sample: [raw], target: { cpus: [0] }, fails: EPERM }
  privileged_task: { event: minor-faults:u, target: { task: keeper }, fails: EACCES }

workload:
  - fork: { name: keeper, steps: [await: done] }
  - drop_privilege
  - open: [cpu, counted, raw, own_calls, all_calls, privileged_task]
  - post: done
