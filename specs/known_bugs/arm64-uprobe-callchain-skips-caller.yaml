# The kernel follows frame pointers. At a function's first instruction, the way back to the caller is only in the link
# register. The fix for the same bug on x86 changed no other architecture.
bug:
  title: On AArch64, PERF_SAMPLE_CALLCHAIN of a uprobe on a function's first instruction leaves out the direct caller
  consequence: wrong_data
  trigger: A program samples callchains with a uprobe on the first instruction of a function on AArch64.
  workaround: Sample the register `lr` too, which holds the return address.
  on: { arch: aarch64 }
