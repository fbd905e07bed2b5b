about: The control page says that the generic timer may have fewer than 64 bits, and gives their mask.
since: "5.9"
requires: [aarch64, tsc_clock]

events:
  faults: { event: minor-faults:u, ring: 1 }

workload: [yield]

expect:
  - { page: faults, is: { cap_user_time_short: true, time_mask: ">= 0xff_ffff_ffff_ffff" } }

snapshot: none
