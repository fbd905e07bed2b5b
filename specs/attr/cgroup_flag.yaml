about: With PID_CGROUP, the pid must be the descriptor of a cgroup, and a CPU must be given.
requires: [cgroups]

events:
  any_cpu: { event: dummy:u, target: { cgroup: box, raw_cpu: -1 }, fails: EINVAL }
  no_descriptor: { event: dummy:u, flags: [pid_cgroup], target: { raw_pid: -1, cpus: [0] }, fails: EINVAL }
  closed: { event: dummy:u, flags: [pid_cgroup], target: { raw_pid: 999, cpus: [0] }, fails: EBADF }
  not_a_cgroup: { event: dummy:u, flags: [pid_cgroup], target: { raw_pid: 2, cpus: [0] }, fails: EBADF }
  valid: { event: dummy:u, target: { cgroup: box, cpus: [0] } }
  same_cgroup: { event: dummy:u, group: valid }
  other_cgroup: { event: dummy:u, group: valid, target: { cgroup: other, cpus: [0] }, fails: EINVAL }

setup:
  - cgroup: { create: box }
  - cgroup: { create: other }
