about: AUX_OUTPUT_HW_ID names each event's counter, so that the records in one trace go to the right events.
links: [https://git.kernel.org/torvalds/c/8b8ff8cc3b81]
requires: [pebs_via_pt, "linux:5.16"]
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
    count: ">= 10"
    all: { synthesized: true, id: cycles, period: 200_003 }
  - samples: { event: branches, ip: spin }
    count: ">= 10"
    all: { synthesized: true, id: branches, period: 250_007 }

snapshot: shape
