about: sample_max_stack limits the kernel's and the user's frames together.

events:
  short: { event: page-faults:k, period: 1, sample: [callchain], sample_max_stack: 2 }
  long: { event: minor-faults:k, period: 1, sample: [callchain], sample_max_stack: 40 }

workload:
  - map: { name: heap, size: 1 page }
  - syscall: { call: uname, args: [heap], depth: 50 }

expect:
  - { samples: short, is: { callchain: { starts_with: [KERNEL, kernel, kernel] }, callchain.length: 3..4 } }
  - { samples: long, is: { callchain: { contains: syscall }, callchain.length: 42 } }

snapshot: none
