about: SET_OUTPUT needs another event that has a ring, with the same task, clock and direction.

events:
  faults: { event: minor-faults:u, ring: none }
  fitting: dummy:u
  mapped: dummy:u
  unmapped: { event: dummy:u, ring: none }
  other_task: { event: dummy:u, target: { task: helper } }
  other_clock: { event: dummy:u, clockid: monotonic }
  backward: { event: dummy:u, overwrite: true }
  one_cpu: { event: dummy:u, target: { task: main, cpus: [0] } }

setup:
  - thread: { name: helper, steps: [await: done] }

workload:
  - redirect: { event: faults, to: faults, fails: EINVAL }
  - redirect: { event: faults, to: unmapped, fails: EINVAL }
  - redirect: { event: faults, to: other_task, fails: EINVAL }
  - redirect: { event: faults, to: other_clock, fails: EINVAL }
  - redirect: { event: faults, to: backward, fails: EINVAL }
  - redirect: { event: faults, to: one_cpu, fails: EINVAL }
  - ioctl: { event: faults, request: SET_OUTPUT, arg: 999, fails: EBADF }
  - ioctl: { event: faults, request: SET_OUTPUT, arg: 2, fails: EBADF }
  - redirect: { event: mapped, to: fitting, fails: EINVAL }
  - redirect: { event: mapped, to: none, fails: EINVAL }
  - redirect: { event: faults, to: fitting }
  - post: done

snapshot: none
