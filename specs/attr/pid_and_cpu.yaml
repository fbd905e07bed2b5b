about: An event needs a task or a CPU, and each must exist.
links: ["https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf_event%3A+Fix+incorrect+range+check+on+cpu+number"]
hazardous_before: ["3.0"]

events:
  neither: { event: dummy:u, target: { raw_pid: -1, raw_cpu: -1 }, fails: EINVAL }
  negative_cpu: { event: dummy:u, target: { raw_cpu: -2, raw_pid: 0 }, fails: EINVAL }
  absent_cpu: { event: dummy:u, target: { raw_cpu: absent, raw_pid: 0 }, fails: EINVAL }
  absent_cpu_wide: { event: dummy:u, target: { raw_cpu: absent, raw_pid: -1 }, fails: EINVAL }
  # This pid is above the highest possible pid_max.
  absent_task: { event: dummy:u, target: { raw_pid: 0x7fffffff }, fails: ESRCH }
  negative_task: { event: dummy:u, target: { raw_pid: -2 }, fails: ESRCH }
