about: If an administrator may watch other kernel addresses, a breakpoint on the CPU entry area fails with EINVAL.
requires: [x86_64, breakpoints, sys_admin]
hazardous_before: ["5.8"]

definitions: [&raw { type: 5, bp_type: 2, bp_len: 8, start: disabled }]

events:
  # This address is just below the area. The event has no counter on a kernel that refuses every kernel address.
  ordinary: { <<: *raw, bp_addr: 0xffff_fdff_ffff_fff8, copies: { most: 1, until: EPERM } }
  entry_area: { <<: *raw, bp_addr: 0xffff_fe00_0000_0000, fails: [EINVAL, EPERM] }
  first_cpu: { <<: *raw, bp_addr: 0xffff_fe00_0000_1000, fails: [EINVAL, EPERM] }

expect:
  - { counter: ordinary, name: opened, count: 0..1 }
  - attr: { event: [entry_area, first_cpu], fails: EINVAL }
    count: ">= 2 * opened.count"
