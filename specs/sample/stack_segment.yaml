about: The sampled ss register holds the user stack's selector, and its upper bits are zero unless the kernel uses FRED.
requires: $bits.requires

# FRED keeps the vector and the type of the exception above the low 16 bits.
matrix:
  bits:
    low: { requires: [x86_64], ss: regs_user.ss >> 16 * 0x10000 + 0x2b }
    all: { requires: [idt], ss: 0x2b }

events:
  faults: { event: minor-faults:u, period: 1, sample: [regs_user, regs_intr], sample_regs_user: &around [cs, ss, r8], sample_regs_intr: *around }

workload:
  - map: { name: heap, size: 1 page }
  - store: { region: heap, regs: { r8: 8 } }

expect:
  - samples: faults
    is: { regs_user: &values { cs: 0x33, ss: $bits.ss, r8: 8 }, regs_intr: *values }

snapshot: none
