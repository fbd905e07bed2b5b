about: A uretprobe fires in a task that seccomp confines, and the task returns to the caller.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=seccomp%3A+passthrough+uretprobe+systemcall+without+filtering"
use: ../programs/shared.yaml
requires: [seccomp]

matrix:
  mode: { filter: { action: $refuse_calls, death: SIGSEGV }, strict: { action: strict, death: SIGKILL } }

events:
  returns: { event: "uretprobe:write_cell", period: 1, sample: [ip], track: [mmap] }

workload:
  - command: { run: [$tasks, $mode.action, work=3], cflags: $native.cflags }

expect:
  - { samples: returns, count: 3, all: { symbol: work } }

known_bug:
  bug: seccomp-stops-uretprobe
  ends: $mode.death
