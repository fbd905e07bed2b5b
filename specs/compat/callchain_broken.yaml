about: The callchain of a 32-bit task ends at a frame pointer that is unmapped, or at the end of its address space.
use: ../programs/shared.yaml

matrix:
  link: { unmapped: { address: "0x1000" }, at_4G: { address: "0xfffffffc" } }

events:
  writes: { event: $on_cell, period: 1, sample: [ip, callchain], track: [mmap] }

workload:
  - command: { run: [$tasks, "broken_frame=${link.address}"], cflags: $ia32.cflags }

expect:
  - { samples: writes, is: { callchain_symbols: [broken_frame, work] } }
