# The kernel stores the instruction pointer itself, and then the unwinder gives the same address as its first frame.
bug:
  title: The kernel's part of PERF_SAMPLE_CALLCHAIN at a tracepoint lists its first address twice
  consequence: wrong_data
  trigger: A program samples kernel callchains with a tracepoint event on x86.
  workaround: Drop the second kernel address of a tracepoint's callchain if it equals the first.
  on: { kernel: ">=5.2, <6.1.159 || >=6.2, <6.12.61 || >=6.13, <6.18", arch: x86_64 }
  introduced_by: '83f44ae0f8af ("perf/x86: Always store regs->ip in perf_callchain_kernel()")'
  fixed_by: '6d08340d1e35 ("Revert "perf/x86: Always store regs->ip in perf_callchain_kernel()"")'
