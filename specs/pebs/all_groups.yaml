about: A record that has every group of fields gives each field of the sample its own value.
requires: [pebs, adaptive_pebs, counter_snapshots, mem_stores, branch_stack]

events:
  stores:
    event: cpu/mem-stores/upp
    period: 50_021
    sample: [ip, addr, read, regs_intr, branch_stack]
    read: [group]
    sample_regs_intr: [bx, xmm0_lo, xmm0_hi]
    branch_sample_type: [any, user]
  instructions: { event: "instructions:u", group: stores }

workload:
  - map: { name: heap, size: 1 page, populate: true }
  - store: { region: heap+8, width: 8, times: 4_000_000, stride: 0, regs: { val0: 11, val1: 22 } }

expect:
  - samples: { event: stores, addr: heap }
    count: ">= 10"
    all: { ip: store.access8, addr: heap+8, regs_intr: { bx: 11, xmm0_lo: 11, xmm0_hi: 22 } }
    share: { of: { branches.to: { contains: store } }, is: ">= 80%" }
    increasing: [read.values.0.value, read.values.1.value]

snapshot: none
