# The kernel looks the address up in the task's page tables. On AArch64 those map only user space, and the kernel has
# tables of its own.
bug:
  title: On AArch64, PERF_SAMPLE_CODE_PAGE_SIZE is 0 for kernel code that runs on behalf of a user task
  consequence: wrong_data
  trigger: A program samples code page sizes in kernel mode on AArch64.
  on: { kernel: ">=5.11", arch: aarch64 }
