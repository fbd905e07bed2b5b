shared:
  # Four breakpoints that compete for the same four registers, and steps that hit them. On AArch64 those are the registers for
  # data, so the spec must map `cell`.
  rivals:
    x86_64:
      { first: "mem:alpha:x:u", second: "mem:beta:x:u", third: "mem:gamma:x:u", fourth: "mem:delta:x:u",
        hit_first: { call: alpha }, hit_second: { call: beta }, hit_third: { call: gamma } }
    aarch64:
      { first: "mem:cell:w:u", second: "mem:cell+8:w:u", third: "mem:cell+16:w:u", fourth: "mem:cell+24:w:u",
        hit_first: { store: cell }, hit_second: { store: cell+8 }, hit_third: { store: cell+16 } }
