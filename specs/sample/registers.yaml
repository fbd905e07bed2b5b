about: In user mode both register sets hold the values at the fault, all 64 bits of each.
requires: [x86_64]

matrix:
  set: [regs_user, regs_intr]

definitions:
  - &values
    { bx: 0x1b1b1b1b00000001, cx: 0x2c2c2c2c00000002, r8: 0x0808080800000003, r9: 0x0909090900000004, r10: 0x1010101000000005,
      r11: 0x1111111100000006, r12: 0x1212121200000007, r13: 0x1313131300000008, r14: 0x1414141400000009, r15: 0x151515150000000a }

events:
  faults:
    event: minor-faults:u
    period: 1
    sample: [ip, $set]
    sample_$set: [ax, bx, cx, dx, si, di, bp, sp, ip, flags, cs, r8, r9, r10, r11, r12, r13, r14, r15]

workload:
  - map: { name: heap, size: 4K }
  - store: { region: heap+40, width: 4, regs: *values }

expect:
  - samples: faults
    is:
      $set: { <<: *values, abi: 2, di: heap+40, ip: ip, sp: stack, bp: $set.sp + 32, flags: 0x202..0x1ffff, cs: 0x33 }
