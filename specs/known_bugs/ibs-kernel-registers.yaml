# The driver gives the interrupt's registers the tagged instruction's address and mode, so the core takes them for the
# program's own.
bug:
  title: On AMD, an IBS sample of user code can hold the kernel's registers in PERF_SAMPLE_REGS_USER and PERF_SAMPLE_REGS_INTR
  consequence: privilege
  trigger: A program samples registers with IBS, and the CPU enters the kernel between a tagged op and its interrupt.
  on: { kernel: "<6.18.66 || >=6.19, <7.3.7" }
  fixed_by: 'b61c12527223 ("perf/amd/ibs: Fix kernel address leak via REGS_USER and REGS_INTR")'
