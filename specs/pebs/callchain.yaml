about: A precise sample's callchain names the callers.
requires: [pebs]

events:
  precise: { event: "cycles:upp", period: 200_003, sample: [ip, callchain], exclude_callchain_kernel: true }

workload:
  - spin: { loops: 10_000_000, depth: 2 }

expect:
  - samples: { event: precise, ip: spin }
    count: ">= 10"
    # The chain is walked at the interrupt, which may come after the function has returned.
    share: { of: { callchain: [USER, spin, frame2, frame1, enter] }, is: ">= 80%" }

snapshot: shape
