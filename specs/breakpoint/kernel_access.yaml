about: A breakpoint distinguishes the kernel's writes to user memory from the task's own writes.

per_arch:
  x86_64: { copies: ">= 1" } # how often a copy to user memory hits one byte depends on the CPU
  aarch64: { copies: 0 } # the kernel steps past its own hits on a user address, and does not report them

matrix:
  mode: { user: { letter: u, stores: 2, total: 2 }, kernel: { letter: k, stores: 0, total: $arch.copies } }

events:
  watch: "mem:heap/1:w:${mode.letter}"

workload:
  - map: { name: heap, size: 1 page, populate: true }
  - store: { region: heap, times: 2 }
  - read: { event: watch, name: before }
  - syscall: { call: read, args: [{ event: watch }, heap, 8] }

expect:
  - { reads: before, is: { value: $mode.stores } }
  - { counter: watch, is: { value: $mode.total } }
