about: A type or a software event that does not exist fails with ENOENT.
links: ["https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Fix+off+by+one+in+perf_swevent_init%28%29"]
hazardous_before: ["3.0"]

events:
  type: { type: 0x7ffffff0, config: 0, exclude_kernel: true, fails: ENOENT }
  # This uses the lowest unassigned number. When a kernel assigns that number, change to the next one.
  next_software: { type: 1, config: 12, exclude_kernel: true, fails: ENOENT }
  far_software: { type: 1, config: 1000, exclude_kernel: true, fails: ENOENT }
  # Truncated to 32 bits, this config would be page-faults.
  wide_software: { type: 1, config: 0x100000002, exclude_kernel: true, fails: ENOENT }
