about: Permission is checked only at the open, so an event keeps working after its owner drops its privileges.

events:
  faults: { event: minor-faults, start: disabled }

workload:
  - map: { name: heap, size: 3 pages }
  - drop_privilege
  - enable: faults
  - touch: heap
  - ioctl: { event: faults, request: QUERY_BPF, arg: { words: [0] }, fails: EPERM }

expect:
  - counter: faults
    is: { value: 3 }
