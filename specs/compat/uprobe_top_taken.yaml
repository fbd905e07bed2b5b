about: A uprobe in a 32-bit task fires once and lets it go on, although the stack has the page where the kernel prefers to run probed instructions.
links:
  - "https://git.kernel.org/torvalds/c/d55c571e4333"
use: ../programs/shared.yaml

# The stack is at the very top because address randomisation is off. The signal ends a task that is stuck at the probe.
events:
  hits: { event: "uprobe:at_increment", period: 100, signal: SIGIO, ring: none }

workload:
  - command: { run: [$tasks, instructions=1], cflags: $ia32.cflags }

expect:
  - { counter: hits, is: { value: 1 } }

known_bug:
  bug: ia32-uprobe-loops
  ends: SIGIO
