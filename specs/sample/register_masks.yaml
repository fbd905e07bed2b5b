about: Each register set follows its own mask, however sparse.
requires: [x86_64]

matrix:
  masks:
    ends: { user: [ax, r15], intr: [bx], user_is: { ax: stack, r15: 15 }, intr_is: { bx: 1 } }
    interleaved: { user: [bx, r8, r10], intr: [cx, r9, r11], user_is: { bx: 1, r8: 8, r10: 10 }, intr_is: { cx: 2, r9: 9, r11: 11 } }
    high: { user: [r14], intr: [di, r12, r13, r15], user_is: { r14: 14 }, intr_is: { di: heap+0, r12: 12, r13: 13, r15: 15 } }

events:
  faults:
    { event: minor-faults:u, period: 1, sample: [regs_user, regs_intr], sample_regs_user: $masks.user, sample_regs_intr: $masks.intr }

workload:
  - map: { name: heap, size: 4K }
  - store: { region: heap, regs: { bx: 1, cx: 2, r8: 8, r9: 9, r10: 10, r11: 11, r12: 12, r13: 13, r14: 14, r15: 15 } }

expect:
  - { samples: faults, is: { regs_user: $masks.user_is, regs_intr: $masks.intr_is } }
