about: When a probed instruction traps, the signal reports the instruction's original address and not that of its out-of-line copy.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=uprobes%2Fx86%3A+Fix+the+wrong+-%3Esi_addr+when+xol+triggers+a+trap"
requires: [own_proc]
use: code.yaml

per_arch:
  x86_64:
    size: 32
    code:
      - 0x9090909090909090 # 0: nop
      - 0x9090909090900b0f # 8: ud2
      - 0x90909090107e8b48 # 16: rdi = info->si_addr
      - 0x90050f000000e7b8 # 24: exit_group(rdi)
  aarch64:
    size: 32
    code:
      - 0xd503201fd503201f # 0: nop
      - 0xd503201f00000000 # 8: udf 0
      - 0xd503201ff9400820 # 16: ldr x0, [x1, 16]
      - 0xd4000001d2800bc8 # 24: mov x8, 94; svc 0

setup:
  - $new_file
  - syscall: { call: write, args: [60, { words: $arch.code }, $arch.size] }
  - $map_file
  # The code at 16 handles SIGILL.
  - syscall: { call: rt_sigaction, args: [4, { words: [text+16, 0x400_0004, text, 0] }, 0, 8] }

events:
  calls: { <<: $uprobe, bp_len: 8 }

workload: [$run]

# The status is the low byte of the address. A copy lies at a multiple of 128 on x86-64, and at 4 on AArch64.
ends: 8

expect:
  - { counter: calls, is: { value: 1 } }

known_bug:
  bug: arm64-trap-has-address-of-copy
  ends: 4
