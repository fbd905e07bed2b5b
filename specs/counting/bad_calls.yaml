about: A read into a bad buffer, a write and a seek all fail, and leave the count alone.

events:
  single: minor-faults:u
  leader: { event: minor-faults:u, read: [group] }

workload:
  - map: { name: heap, size: 3 pages }
  - touch: heap
  - read: { event: single, size: 0, fails: ENOSPC }
  - syscall: { call: read, args: [{ event: single }, 0, 8], fails: EFAULT }
  - syscall: { call: read, args: [{ event: leader }, 0, 16], fails: EFAULT }
  - syscall: { call: write, args: [{ event: single }, heap, 8], fails: EINVAL }
  - syscall: { call: lseek, args: [{ event: single }, 0, 0], fails: ESPIPE }

expect:
  - counter: single
    is: { value: 3 }
