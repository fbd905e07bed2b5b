about: A software event refuses the ioctls that are meant for tracepoints and breakpoints.

events:
  faults: minor-faults:u

workload:
  - filter: { event: faults, text: "common_pid > 0", fails: EINVAL }
  - ioctl: { event: faults, request: SET_FILTER, arg: 0, fails: EFAULT }
  - modify: { event: faults, to: { period: 5 }, fails: EOPNOTSUPP }
  - modify: { event: faults, to: { event: "mem:alpha:x:u" }, fails: EINVAL }
  - modify: { event: faults, to: { size: 8 }, fails: E2BIG }
  - ioctl: { event: faults, request: MODIFY_ATTRIBUTES, arg: 0, fails: EFAULT }
