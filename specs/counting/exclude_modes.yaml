about: exclude_user and exclude_kernel each leave out the page faults of their own mode, and the other exclude bits leave out nothing.

events:
  both: minor-faults
  user: { event: minor-faults, exclude_kernel: true }
  in_kernel: { event: minor-faults, exclude_user: true }
  neither: { event: minor-faults, exclude_user: true, exclude_kernel: true }
  others: { event: minor-faults, exclude_hv: true, exclude_idle: true, exclude_guest: true }
  inherited_user: { event: page-faults:u, inherit: true }
  inherited_kernel: { event: page-faults:k, inherit: true }

workload:
  - map: { name: heap, size: 5 pages }
  - map: { name: buffer, size: 4 pages }
  - touch: heap
  # The kernel takes a page fault when it copies the result to user memory.
  - syscall: { call: uname, args: [buffer] }
  - syscall: { call: uname, args: [buffer+1 page] }
  - thread: { name: child, steps: [store: buffer+2 pages, syscall: { call: uname, args: [buffer+3 pages] }] }

expect:
  - counter: {}
    sequence:
      - { event: both, value: 7 }
      - { event: user, value: 5 }
      - { event: in_kernel, value: 2 }
      - { event: neither, value: 0 }
      - { event: others, value: 7 }
      - { event: inherited_user, value: 6 }
      - { event: inherited_kernel, value: 3 }

snapshot: transcript
