about: A precise sample's user registers are those that the task had then.
requires: [pebs]

events:
  precise:
    event: cycles:upp
    period: 200_003
    sample: [ip, regs_user]
    sample_regs_user: [bx, cx, r8, r15]
    wakeup_events: 1 # this rules out large PEBS, which has cases of its own

workload:
  - spin: { loops: 10_000_000, regs: { bx: 11, cx: 22, r8: 33, r15: 44 } }

expect:
  - samples: { event: precise, ip: spin }
    count: ">= 10"
    # Unless PEBS supplies the registers, they are read at the interrupt, which may come after the function has
    # returned.
    share: { of: { regs_user: { abi: 2, bx: 11, cx: 22, r8: 33, r15: 44 } }, is: ">= 80%" }

snapshot: shape
