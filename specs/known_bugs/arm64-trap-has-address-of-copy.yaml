# A probed instruction runs as a copy in the kernel's own mapping. x86 translates the address of a trap back, and AArch64
# does not.
bug:
  title: On AArch64, when an instruction with a uprobe traps, si_addr is the address of its out-of-line copy
  consequence: wrong_data
  trigger: A program reads si_addr in the handler of a SIGILL that a probed instruction caused.
  on: { arch: aarch64 }
