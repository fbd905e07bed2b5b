about: The user registers and the copy of the stack are enough to unwind every frame, also in a thread and in a signal handler.
use: ../programs/shared.yaml

per_arch:
  x86_64: { registers: [fp, sp, pc] }
  aarch64: { registers: [fp, lr, sp, pc] }

matrix:
  shape:
    calls: { argument: calls, caller: main, reaches: main }
    signal: { argument: signal, caller: handler, reaches: be_interrupted }
    thread: { argument: thread, caller: in_thread, reaches: in_thread }

events:
  hits:
    event: "mem:cell/4:w:u"
    inherit: true
    period: 1
    sample: [ip, tid, time, regs_user, stack_user]
    sample_regs_user: $arch.registers
    sample_stack_user: 32K
    track: [mmap, task]
    sample_id_all: true

workload:
  - command: { run: [$frames.program, $shape.argument], cflags: $frames.cflags }

expect:
  - samples: hits
    is:
      callchain_cut: absent
      callchain_symbols: { starts_with: [write_cell, large_frame, variable_frame, $shape.caller], contains: $shape.reaches }
