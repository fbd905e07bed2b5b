about: A call that is left by longjmp fires no uretprobe, and does not disturb the uretprobes of its callers or of later calls.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=uprobes%3A+Change+prepare_uretprobe%28%29+to+%28try+to%29+flush+the+dead+return_instance%27s"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=uprobes%3A+Change+handle_trampoline%28%29+to+flush+the+frames+invalidated+by+longjmp%28%29"
requires: [own_proc]
use: code.yaml

per_arch:
  x86_64:
    size: 80
    code:
      - 0x90909090905f646a # 0: edi = 100, which is more than the returns that may be pending
      - 0x9000000009358d48 # 8: rsi = 24
      - 0x9090900000002be8 # 16: call 64
      - 0x90909090ec75cfff # 24: dec edi; jnz 8
      - 0x9090900000001be8 # 32: call 64, which now returns
      - 0x9000000009358d48 # 40: rsi = 56
      - 0x9000000009e8c7ff # 48: inc edi; call 64
      - 0x90909090909090c3 # 56: ret
      - 0x90e6ff580474ff85 # 64: test edi, edi; jz 72; pop rax; jmp rsi
      - 0x90909090909090c3 # 72: ret
    return_address: text+37
  aarch64:
    size: 80
    code:
      - 0x52800c83a9bf7bfd # 0: stp x29, x30, [sp, -16]!; mov w3, 100
      - 0xd503201f10000084 # 8: adr x4, 24
      - 0xd503201f9400000c # 16: bl 64
      - 0x54ffff6171000463 # 24: subs w3, w3, 1; b.ne 8
      - 0xd503201f94000008 # 32: bl 64
      - 0xd503201f10000084 # 40: adr x4, 56
      - 0x9400000311000463 # 48: add w3, w3, 1; bl 64
      - 0xd65f03c0a8c17bfd # 56: ldp x29, x30, [sp], 16; ret
      - 0xd61f008034000043 # 64: cbz w3, 72; br x4
      - 0xd503201fd65f03c0 # 72: ret
    return_address: text+36

setup:
  - $new_file
  - syscall: { call: write, args: [60, { words: $arch.code }, $arch.size] }
  - $map_file

events:
  outer: { <<: $uretprobe, bp_len: 0, period: 1, sample: [ip] }
  inner: { <<: $uretprobe, bp_len: 64, period: 1, sample: [ip] }

workload: [$run]

expect:
  - { samples: inner, is: { ip: $arch.return_address } }
  - { samples: outer, is: { ip: workload } }
