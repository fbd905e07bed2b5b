about: An adaptive PEBS record has the branches that led to its own instruction, the newest first.
requires: [pebs, adaptive_pebs, branch_stack]

matrix:
  pebs: { single: 1, large: 0 }

events:
  stores:
    event: cpu/event=0xd0,umask=0x82/upp # all retired stores
    period: 50_021
    sample: [ip, addr, branch_stack]
    branch_sample_type: [any, user]
    wakeup_events: $pebs

workload:
  - map: { name: heap, size: 1 page, populate: true }
  - store: { region: heap, width: 8, times: 2_000_000, stride: 0 }
  - store: { region: heap, width: 4, times: 2_000_000, stride: 0 }

expect:
  - samples: { event: stores, ip: store.access8 } # the 8-byte store
    count: ">= 3"
    all: { addr: heap+0 }
    share: { of: { branches.to: { starts_with: [store.access8, store.loop, store.access8] } }, is: ">= 70%" }
  - samples: { event: stores, ip: store.access4 } # the 4-byte store
    count: ">= 3"
    share: { of: { branches.to: { starts_with: [store.access4, store.loop, store.next] } }, is: ">= 70%" }

snapshot: shape
