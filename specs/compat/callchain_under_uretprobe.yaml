about: In a 32-bit task, a pending uretprobe hides no caller from a callchain.
links:
  - "https://git.kernel.org/torvalds/c/4a365eb8a6d9"
use: ../programs/shared.yaml

events:
  returns: "uretprobe:work"
  writes: { event: $on_cell, period: 1, sample: [ip, callchain], track: [mmap] }

workload:
  - command: { run: [$tasks, $ia32.before_probe, work=1], cflags: $ia32.cflags }

expect:
  - { samples: writes, is: { callchain: [USER, write_cell, work, run, _start] } }
  - { counter: returns, is: { value: 1 } }

known_bug:
  bug: uretprobe-hides-caller
  expect:
    - { samples: writes, is: { callchain: [USER, write_cell, work, 0xffffd000, _start] } }
