about: A precise sample has a filtered branch stack too, on every PEBS generation.
requires: [pebs, branch_stack]

events:
  precise:
    { event: "cycles:upp", period: 200_003, sample: [branch_stack], branch_sample_type: [any_return, user, type_save] }

workload:
  - call: { function: alpha, times: 50_000, depth: 1 }

expect:
  - samples: precise
    any: { branches.from: { contains: alpha.return }, branches.type: { each: 6 } } # PERF_BR_RET
    none: { branches.to: { contains: alpha } }

snapshot: shape
