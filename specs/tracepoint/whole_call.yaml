about: A system call's records have their tracepoint's id, the call's number, all six arguments and the whole 64-bit result.

# The number of mmap.
per_arch:
  x86_64: 9
  aarch64: 222

setup:
  - map: { name: heap, size: 2 pages }

events:
  enter: { event: syscalls:sys_enter_mmap, period: 1, sample: [raw] }
  leave: { event: syscalls:sys_exit_mmap, period: 1, sample: [raw] }

workload:
  # An anonymous mapping ignores its descriptor and offset.
  - syscall: { call: mmap, args: [heap, 2 pages, 1, 0x32, 900, 0x12_3457_0000] }

expect:
  - { attr: enter, name: entry_attr }
  - { attr: leave, name: exit_attr }
  - samples: enter
    is: { trace: { common_type: entry_attr.first.config, __syscall_nr: $arch, len: 2 pages, prot: 1, flags: 0x32, fd: 900, off: 0x12_3457_0000 } }
  - samples: leave
    is: { trace: { common_type: exit_attr.first.config, __syscall_nr: $arch, ret: heap+0 } }
