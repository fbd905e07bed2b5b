about: A child's callchains leave out the part that its parent's event excludes.
keep_contexts: true

matrix:
  exclude:
    kernel: { bits: { exclude_callchain_kernel: true }, chain: [USER, syscall, frame1, enter] }
    user: { bits: { exclude_callchain_user: true }, chain: { all_of: [starts_with: [KERNEL, ip], not: { contains: USER }] } }

events:
  faults: { <<: $exclude.bits, event: minor-faults:k, period: 1, sample: [ip, addr, callchain], inherit: true }

workload:
  - map: { name: heap, size: 1 page }
  - thread: { name: child, steps: [syscall: { call: uname, args: [heap], depth: 1 }] }

expect:
  - { samples: { addr: heap }, is: { callchain: $exclude.chain } }
