about: A user page has the same physical address when the page fault happens in kernel mode.

events:
  faults: { event: minor-faults, period: 1, sample: [addr, phys_addr] }

workload:
  - map: { name: mine, size: 1 page, file: one, shared: true }
  - map: { name: given, size: 1 page, file: one, shared: true }
  - store: mine
  - syscall: { call: uname, args: [given] }

expect:
  - { samples: { addr: mine }, name: user, is: { cpumode: user, phys_addr: "> 0" } }
  - { samples: { addr: given }, is: { cpumode: kernel, phys_addr: user.first.phys_addr + addr - given } }

snapshot: none
