about: In a 32-bit task, the callchain of a probe on a function's first instruction has the direct caller.
links:
  - "https://git.kernel.org/torvalds/c/cfa7f3d2c526"
use: ../programs/shared.yaml

events:
  calls: { event: "uprobe:write_cell:u", period: 1, sample: [ip, callchain], track: [mmap] }

workload:
  - command: { run: [$tasks, $ia32.before_probe, work=1], cflags: $ia32.cflags }

expect:
  - { samples: calls, is: { callchain_symbols: [write_cell, work, run, _start] } }

known_bug:
  bug: uprobe-callchain-skips-caller
  expect:
    - { samples: calls, is: { callchain_symbols: [write_cell, run, _start] } }
