# Both step over the instruction. The breakpoint takes the single step that the uprobe waits for, so the task runs on past
# the end of the instruction's copy.
bug:
  title: On AArch64, a hardware breakpoint and a uprobe on one instruction kill the task with SIGILL
  consequence: crash
  trigger: A task runs an instruction that has both an execution breakpoint and a uprobe.
  workaround: Put them on different instructions.
  on: { arch: aarch64 }
