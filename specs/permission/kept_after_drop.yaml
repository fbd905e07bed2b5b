about: Permission is checked at the open, so an event outlives its owner's privilege.

events:
  faults: { event: minor-faults, start: disabled }

workload:
  - map: { name: heap, size: 12K }
  - drop_privilege
  - enable: faults
  - touch: heap
  - ioctl: { event: faults, request: QUERY_BPF, arg: { words: [0] }, fails: EPERM }

expect:
  - counter: faults
    is: { value: 3 }
