about: In the kernel a callchain has a kernel part and then a user part, and either can be excluded.

matrix:
  exclude:
    nothing:
      bits: {}
      in_user: [USER, store, enter]
      in_kernel: { all_of: [starts_with: [KERNEL, ip, kernel], ends_with: [kernel, USER, syscall, frame1, enter]] }
    kernel: { bits: { exclude_callchain_kernel: true }, in_user: [USER, store, enter], in_kernel: [USER, syscall, frame1, enter] }
    user:
      bits: { exclude_callchain_user: true }
      in_user: []
      in_kernel: { all_of: [starts_with: [KERNEL, ip, kernel], ends_with: [kernel], not: { contains: USER }] }
    both: { bits: { exclude_callchain_kernel: true, exclude_callchain_user: true }, in_user: [], in_kernel: [] }

events:
  faults: { <<: $exclude.bits, event: minor-faults, period: 1, sample: [ip, addr, callchain] }

workload:
  - map: { name: heap, size: 2 pages }
  - syscall: { call: uname, args: [heap], depth: 1 }
  - store: heap+1 page

expect:
  - { samples: { cpumode: kernel, addr: heap }, is: { callchain: $exclude.in_kernel } }
  - { samples: { cpumode: user, addr: heap }, is: { callchain: $exclude.in_user } }

snapshot: none
