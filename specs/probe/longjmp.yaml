about: A call that is left by longjmp fires no uretprobe, and does not disturb the uretprobes of its callers or of later calls.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=uprobes%3A+Change+prepare_uretprobe%28%29+to+%28try+to%29+flush+the+dead+return_instance%27s"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=uprobes%3A+Change+handle_trampoline%28%29+to+flush+the+frames+invalidated+by+longjmp%28%29"
requires: [x86_64, own_proc]
use: code.yaml

setup:
  - $new_file
  - syscall:
      call: write
      args:
        - 60
        - words:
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
        - 80
  - $map_file

events:
  outer: { <<: $uretprobe, bp_len: 0, period: 1, sample: [ip] }
  inner: { <<: $uretprobe, bp_len: 64, period: 1, sample: [ip] }

workload: [$run]

expect:
  - { samples: inner, is: { ip: text+37 } }
  - { samples: outer, is: { ip: workload } }
