# On x86-64, a function with a uretprobe returns to code of the kernel's that makes a system call. seccomp treats that
# call as the program's own.
bug:
  title: A task under seccomp dies when it returns from a function that has a uretprobe
  consequence: crash
  trigger: A 64-bit x86 program hits a uretprobe in strict mode, or under a filter that does not allow the uretprobe system call.
  workaround: Allow system call 335 in the filter.
  on: { kernel: ">=6.11, <6.12.14 || >=6.13, <6.13.3", arch: x86_64 }
  fixed_by: 'cf6cb56ef244 ("seccomp: passthrough uretprobe systemcall without filtering")'
