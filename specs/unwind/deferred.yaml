about: The deferred record of a sample in a system call has the user frames that the sample lacks.
use: ../programs/shared.yaml
since: "6.19"
requires: [x86_64, deferred_callchains]

events:
  calls:
    event: raw_syscalls:sys_enter
    filter: id == 110
    period: 1
    sample: [ip, callchain]
    defer_callchain: true
    defer_output: true
    track: [mmap]

workload:
  - command: { run: [$tasks, getppid=3], cflags: $native.cflags }

expect:
  # system_call makes no frame, so its caller is missing.
  - samples: calls
    count: 3
    all: { callchain.-2: USER_DEFERRED, callchain_cut: absent, callchain_symbols: { ends_with: [system_call, run, _start] } }
