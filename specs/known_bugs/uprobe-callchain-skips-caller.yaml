# The kernel follows frame pointers, and at a function's first instruction the frame that would lead to the caller is
# not yet made.
bug:
  title: PERF_SAMPLE_CALLCHAIN of a uprobe on a function's first instruction leaves out the direct caller
  consequence: wrong_data
  trigger: A program samples callchains with a uprobe on the first instruction of a function on x86.
  workaround: Set the probe after the instructions that set up the function's frame pointer.
  on: { kernel: "<6.1.113 || >=6.2, <6.11.3", arch: x86_64 }
  fixed_by: 'cfa7f3d2c526 ("perf,x86: avoid missing caller address in stack traces captured in uprobe")'
