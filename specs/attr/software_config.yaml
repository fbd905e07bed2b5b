about: The kernel checks all 64 bits of a software event's config.
links: ["https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Treat+attr.config+as+u64+in+perf_swevent_init%28%29"]
hazardous_before: ["3.9"]

definitions: [&unknown { type: 1, exclude_kernel: true, fails: ENOENT }]

events:
  negative_as_int: { <<: *unknown, config: 0x80000002 }
  minus_one_as_int: { <<: *unknown, config: 0xffffffff }
  cpu_clock_as_int: { <<: *unknown, config: 0x100000000 }
  task_clock_as_int: { <<: *unknown, config: 0x100000001 }
  highest_bit: { <<: *unknown, config: 0x8000000000000002 }
  all_ones: { <<: *unknown, config: 0xffffffffffffffff }
