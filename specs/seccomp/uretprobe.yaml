about: A uprobe and a uretprobe fire in a task that seccomp allows only to exit, and do not get it killed.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=seccomp%3A+passthrough+uretprobe+systemcall+without+filtering"
use: ../programs/shared.yaml
requires: [seccomp, $abi.needs]

matrix:
  mode: { filter: { action: $refuse_calls, death: SIGSEGV }, strict: { action: strict, death: SIGKILL } }
  abi: { native: $native, ia32: $ia32 }

events:
  calls: "uprobe:write_cell"
  returns: { event: "uretprobe:write_cell", period: 1, sample: [ip], track: [mmap] }

workload:
  - command: { run: [$tasks, $abi.before_probe, $mode.action, work=3], cflags: $abi.cflags }

expect:
  - { counter: calls, is: { value: 3 } }
  - { samples: returns, count: 3, all: { symbol: work } }

known_bug:
  bug: seccomp-stops-uretprobe
  cases: { abi: native }
  ends: $mode.death
