# A tracepoint's registers have the return address of its handler as the instruction pointer, and the handler's own frame as
# the frame pointer. So the first frame gives the same address again. If the compiler does not inline
# perf_fetch_caller_regs(), as with CONFIG_CC_OPTIMIZE_FOR_SIZE, that frame is gone by the time that it is read.
bug:
  title: On AArch64, the kernel's part of PERF_SAMPLE_CALLCHAIN at a tracepoint lists its first address twice, or ends there with a 0
  consequence: wrong_data
  trigger: A program samples kernel callchains with a tracepoint event on AArch64.
  workaround: Drop the second kernel address of a tracepoint's callchain if it equals the first. Build the kernel for speed, not for size.
  on: { arch: aarch64 }
