about: In user mode both register sets hold the values at the fault, all 64 bits of each.

per_arch:
  x86_64: { others: [ax, flags, cs], hold: { ax: stack, flags: 0x202..0x1ffff, cs: 0x33 } }
  aarch64: { others: [x9, lr], hold: { x9: stack, lr: enter } }

matrix:
  set: [regs_user, regs_intr]

definitions:
  - &values
    { val0: 0x1b1b1b1b00000001, val1: 0x2c2c2c2c00000002, val2: 0x0808080800000003, val3: 0x0909090900000004, val4: 0x1010101000000005,
      val5: 0x1111111100000006, val6: 0x1212121200000007, val7: 0x1313131300000008, val8: 0x1414141400000009, val9: 0x151515150000000a }

events:
  faults:
    event: minor-faults:u
    period: 1
    sample: [ip, $set]
    sample_$set: [$arch.others, arg0, arg1, arg2, fp, sp, pc, val0, val1, val2, val3, val4, val5, val6, val7, val8, val9]

workload:
  - map: { name: heap, size: 1 page }
  - store: { region: heap+40, width: 4, regs: *values }

expect:
  - samples: faults
    is:
      $set: { <<: [*values, $arch.hold], abi: 2, arg0: heap+40, arg1: 1, arg2: 4, pc: ip, sp: stack, fp: $set.sp + 32 }

# The expectation states every register, and the architectures have different ones.
snapshot: { fields: [cpumode, ip, $set.val0, $set.val9, $set.arg0, $set.pc] }
