about: Not even an administrator may put a data breakpoint on the CPU entry area.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=x86%2Fhw_breakpoint%3A+Prevent+data+breakpoints+on+cpu_entry_area"
requires: [x86_64, breakpoints, sys_admin]
hazardous_before: ["5.8"]

# Some kernels refuse every kernel address with EPERM. kernel_address_errno checks that all others give EINVAL.
definitions: [&raw { type: 5, bp_type: 2, bp_len: 8, start: disabled, fails: [EINVAL, EPERM] }]

events:
  entry_area: { <<: *raw, bp_addr: 0xffff_fe00_0000_0000 }
  first_cpu: { <<: *raw, bp_addr: 0xffff_fe00_0000_1000 }
