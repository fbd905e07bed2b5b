# The kernel needs a page of the task to run a probed instruction in. If the highest page is taken, it looks for another
# above 4 GiB, fails, and starts the instruction again.
bug:
  title: A 32-bit task hits a uprobe for ever and never gets past it, if its stack is at the top of its address space
  consequence: crash
  trigger: A 32-bit x86 program that runs without address randomisation hits a uprobe on an instruction that the kernel cannot emulate.
  workaround: Leave address randomisation on for the probed program.
  on: { kernel: ">=4.12, <6.1.167 || >=6.2, <6.6.130 || >=6.7, <6.12.78 || >=6.13, <6.18.17 || >=6.19, <7.0", arch: x86_64 }
  introduced_by: '1b028f784e8c ("x86/mm: Introduce mmap_compat_base() for 32-bit mmap()")'
  fixed_by: 'd55c571e4333 ("x86/uprobes: Fix XOL allocation failure for 32-bit tasks")'
