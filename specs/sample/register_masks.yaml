about: Each register set follows its own mask, however sparse.

matrix:
  masks:
    ends: { user: [arg0, val9, pc], intr: [val0], user_is: { arg0: heap+0, val9: 15, pc: store }, intr_is: { val0: 1 } }
    interleaved: { user: [val0, val2, val4], intr: [val1, val3, val5], user_is: { val0: 1, val2: 8, val4: 10 }, intr_is: { val1: 2, val3: 9, val5: 11 } }
    high: { user: [val8], intr: [arg0, val6, val7, val9], user_is: { val8: 14 }, intr_is: { arg0: heap+0, val6: 12, val7: 13, val9: 15 } }

events:
  faults:
    { event: minor-faults:u, period: 1, sample: [regs_user, regs_intr], sample_regs_user: $masks.user, sample_regs_intr: $masks.intr }

workload:
  - map: { name: heap, size: 1 page }
  - store: { region: heap, regs: { val0: 1, val1: 2, val2: 8, val3: 9, val4: 10, val5: 11, val6: 12, val7: 13, val8: 14, val9: 15 } }

expect:
  - { samples: faults, is: { regs_user: $masks.user_is, regs_intr: $masks.intr_is } }
