# The kernel turns the breakpoint off for a single step. If a signal is due, that step is the handler's first instruction.
# So the breakpoint is on again when the handler returns, and the instruction has still not run.
bug:
  title: On AArch64, an instruction hits its breakpoint again after each signal that the hit sends, so at period 1 it never runs
  consequence: wrong_data
  trigger: A breakpoint event on AArch64 has sigtrap, or sends SIGIO.
  workaround: Read samples from the ring buffer, and send no signal.
  on: { arch: aarch64 }
