# perf unwinds one frame from the link register, and adds the result unless it equals the next address in the chain. The
# unwinder gives an address within the call, which is 1 less than the return address, so they never match.
bug:
  title: On AArch64, a callchain that was recorded with -g shows the caller of the sampled function twice
  consequence: wrong_data
  trigger: A user reads a recording that perf record -g made on AArch64.
  workaround: Record with the term call-graph=fp in place of -g. The caller of a function without a frame is then missing.
  on: { perf: ">=5.17", arch: aarch64 }
