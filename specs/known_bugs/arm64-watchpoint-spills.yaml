# A watchpoint's bytes are a mask within one aligned word of 8 bytes. The kernel shifts the mask, and drops the bits that
# fall outside.
bug:
  title: On AArch64, a watchpoint that crosses an 8-byte boundary opens, and misses the accesses beyond the boundary
  consequence: lost_data
  trigger: A program opens a data breakpoint whose bytes lie in two aligned words of 8 bytes.
  workaround: Open one breakpoint for each word.
  on: { kernel: "<6.12", arch: aarch64 }
