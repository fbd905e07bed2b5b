about: A PMU without an interrupt can count, but refuses to sample.
requires: [sys_admin]

events:
  counting: msr/tsc/
  # The errno varies, because on some kernels the driver's own check comes first.
  sampling: { event: msr/tsc/, period: 1000, ring: none, fails: [EINVAL, EOPNOTSUPP] }

expect:
  - { counter: counting, is: { value: "> 0" } }
