about: SET_BPF takes one program, of the type that fits the event.

events:
  faults: { event: minor-faults:u, period: 1 }

workload:
  - bpf: { name: fitting }
  - bpf: { name: unfit, type: socket_filter }
  - ioctl: { event: faults, request: SET_BPF, arg: 999, fails: EBADF }
  - ioctl: { event: faults, request: SET_BPF, arg: { event: faults }, fails: EINVAL }
  - attach: { event: faults, bpf: unfit, fails: EINVAL }
  - attach: { event: faults, bpf: fitting }
  - attach: { event: faults, bpf: fitting, fails: EEXIST }
  - ioctl: { event: faults, request: QUERY_BPF, arg: { words: [0] }, fails: EINVAL }
