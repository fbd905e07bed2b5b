about: A store sampled into the trace has its memory and register blocks, even when another event there asks for no blocks.
since: "5.16"
requires: [pebs_via_pt]
use: shared.yaml

events:
  trace: { event: "intel_pt/branch=0,mtc=0/u", aux: { pages: 512 }, sample: [identifier], sample_id_all: true }
  bare: &precise
    { <<: $precise, period: 200_003, sample: [ip, identifier], sample_id_all: true }
  stores:
    <<: *precise
    event: cpu/event=0xd0,umask=0x82/upp # all retired stores
    period: 50_021
    sample: [ip, identifier, addr, regs_intr]
    sample_regs_intr: [bx, di]

workload:
  - map: { name: heap, size: 4K, populate: true }
  - store: { region: heap+0x128, width: 8, times: 6_000_000, stride: 0, regs: { bx: 11 } }

expect:
  - samples: { event: stores, ip: store+0x39 } # the 8-byte store
    count: ">= 5"
    all: { synthesized: true, addr: heap+0x128, regs_intr: { bx: 11, di: heap+0x128 } }
  - samples: { event: bare, ip: store }
    count: ">= 3"

snapshot: shape
