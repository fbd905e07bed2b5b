about: PEBS via PT in frequency mode does not crash the kernel (it oopsed before 6.12.31).
tags: [hazardous]
requires: [pebs_via_pt]
use: shared.yaml

events:
  trace: $leader
  precise: { <<: $precise, freq: 500, sample: [ip] }

workload:
  - spin: { for: 20ms }

expect:
  - records: ITRACE_START
    is: { task: main }
  - records: AUX
    any: { truncated: [true, false], aux_size: "> 0" } # the period starts at 1, which can flood the area

snapshot: { records: ITRACE_START }
