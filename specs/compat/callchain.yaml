about: The callchain of a 32-bit task follows its 32-bit frames, from user mode or from a system call, up to sample_max_stack.
use: ../programs/shared.yaml

matrix:
  from:
    user: { keys: { event: $on_cell }, action: work=1, chain: [write_cell, work, run, _start] }
    limited: { keys: { event: $on_cell, sample_max_stack: 2 }, action: work=1, chain: [write_cell, work] }
    # system_call makes no frame, so its caller is missing.
    kernel:
      keys: { event: raw_syscalls:sys_enter, filter: id == 64 }
      action: getppid=1
      chain: [system_call, run, _start]

events:
  hits: { <<: $from.keys, period: 1, sample: [ip, callchain], exclude_callchain_kernel: true, track: [mmap] }

workload:
  - command: { run: [$tasks, $from.action], cflags: $ia32.cflags }

expect:
  - { samples: hits, is: { callchain_symbols: $from.chain } }
