about: AUX_OUTPUT_HW_ID names each event's counter, so that the records in one trace go to the right events.
requires: [pebs_via_pt]
use: shared.yaml

events:
  trace: { <<: $leader, sample: [identifier], sample_id_all: true }
  cycles: &precise
    { <<: $precise, period: 200_003, sample: [ip, identifier], sample_id_all: true }
  branches: { <<: *precise, event: "branches:upp", period: 250_007 }

workload:
  - spin: { loops: 10_000_000 }

expect:
  - records: AUX_OUTPUT_HW_ID
    each: event
    groups: 2
    all: { hw_id: 0..63 }
  - samples: { event: cycles, ip: spin }
    name: of_cycles
    count: ">= 10"
    all: { synthesized: true, id: cycles, period: 200_003 }
  - samples: { event: branches, ip: spin }
    name: of_branches
    count: ">= 10"
    all: { synthesized: true, id: branches, period: 250_007 }

known_bug:
  link: https://git.kernel.org/torvalds/c/8b8ff8cc3b81
  on: { kernel: "<5.16" } # which had no such record
  replaces: [of_cycles, of_branches]
  expect:
    - records: AUX_OUTPUT_HW_ID
      count: 0

snapshot: shape
