about: The child of a vfork runs through its parent's uprobe and pending uretprobe uncounted, and both still fire in the parent.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=uprobes%3A+Teach+uprobe_copy_process%28%29+to+handle+CLONE_VFORK"
use: ../programs/shared.yaml

events:
  calls: "uprobe:write_cell"
  returns: { event: "uretprobe:call_vfork", period: 1, sample: [ip, tid], track: [mmap] }

# The first child exits, and the second calls exec. The program fails unless both end with status 0.
workload:
  - command: { run: [$tasks, vfork=0, vfork=1], cflags: $native.cflags }

expect:
  - { counter: calls, is: { value: 10 } }
  - { samples: returns, count: 2, all: { task: main, symbol: vfork_child } }
