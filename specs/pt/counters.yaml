about: A fixed or a general counter that writes to the trace is named in AUX_OUTPUT_HW_ID, and reloaded with its period.
since: "5.16"
requires: [pebs_via_pt]

matrix:
  counter:
    fixed: { event: instructions, hw_id: 32 }
    general: { event: branches, hw_id: 0..7 }

events:
  trace: { event: "intel_pt/branch=0,mtc=0/u", aux: { pages: 256 } }
  precise: { event: "${counter.event}:upp", period: 16_000_057, group: trace, aux_output: true, sample: [ip] }
  twin: { event: "${counter.event}:u", period: 16_000_057, group: trace }

workload:
  - spin: { loops: 200_000_000 }

expect:
  - records: AUX_OUTPUT_HW_ID
    all: { hw_id: $counter.hw_id }
  - samples: precise
    name: taken
    count: ">= 5"
    share: { of: { ip: spin, synthesized: true }, is: ">= 80%" }
  - counter: twin
    is: { value: { all_of: [">= 12_800_000 * taken.count - 16_000_057", "<= 19_200_000 * taken.count + 32_000_114"] } }

snapshot: none
