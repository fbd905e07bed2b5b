about: A ring too large for the kernel to describe is refused, and the event can then be mapped at a sane size.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Fcore%3A+Don%27t+WARN%28%29+for+impossible+ring-buffer+sizes"
requires: [root]
hazardous_before: ["5.1"]

events:
  bare: { event: dummy:u, ring: none }

workload:
  # 2^30 pages and a control page, shared and writable. Without CAP_IPC_LOCK the limit on locked memory comes first.
  - syscall: { call: mmap, args: [0, 0x4000_0000 * 1 page + 1 page, 3, 1, { event: bare }, 0], fails: [ENOMEM, EPERM] }
  - poll: bare
  - map: { name: mapping, event: bare, size: 2 pages }
  - poll: bare

expect:
  - { polls: bare, sequence: [hup: true, hup: false] }

snapshot: none
