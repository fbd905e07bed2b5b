about: In a 32-bit task, a probed instruction keeps its 32-bit meaning, and a probed push or call moves the stack by four bytes.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=x86%2Fuprobes%3A+Fix+detection+of+32-bit+user+mode"
use: ../programs/shared.yaml

events:
  push: "uprobe:at_push"
  call: "uprobe:at_call"
  indirect_call: "uprobe:at_indirect_call"
  increment: "uprobe:at_increment"
  absolute_load: "uprobe:at_absolute_load"

# The program fails unless the instructions give the right result.
workload:
  - command: { run: [$tasks, $ia32.before_probe, instructions=2], cflags: $ia32.cflags }

expect:
  - { counter: { event: [push, call, indirect_call, increment, absolute_load] }, count: 5, all: { value: 2 } }
