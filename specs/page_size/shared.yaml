shared:
  # How the kernel's code is mapped depends on the kernel. AArch64 also has runs of contiguous entries.
  kernel_text:
    x86_64: { sizes: [1 page, 1 huge] }
    aarch64: { sizes: [1 page, 1 huge, 64K, 2M, 32M] }
