about: A uprobe on a NOP, which the kernel may turn into a system call after its first hit, goes on firing under seccomp.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=seccomp%3A+passthrough+uprobe+systemcall+without+filtering"
use: ../programs/shared.yaml
requires: [x86_64, seccomp, $nop.needs]

matrix:
  mode: { filter: { action: $refuse_calls }, strict: { action: strict } }
  # Linux 6.18 began to optimise the short NOP. Linux 7.3 optimises the long one instead, which older kernels may not probe.
  nop: { short: { symbol: short_nop, needs: [] }, long: { symbol: long_nop, needs: ["linux:7.3"] } }

events:
  hits: "uprobe:${nop.symbol}"

workload:
  - command: { run: [$tasks, $mode.action, nops=3], cflags: $native.cflags }

expect:
  - { counter: hits, is: { value: 3 } }
