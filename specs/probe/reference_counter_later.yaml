about: A uprobe raises its reference counter in a mapping that is made after its event was opened, as a USDT probe in a new program needs.
requires: [own_proc]
use: code.yaml

per_arch:
  x86_64:
    size: 8
    code:
      - 0x90909090909090c3 # 0: ret
  aarch64:
    size: 8
    code:
      - 0xd503201fd65f03c0 # 0: ret

setup:
  - $new_file
  - syscall: { call: write, args: [60, { words: $arch.code }, $arch.size] }
  - $map_file
  - map: { name: code, size: 1 page }
  - syscall: { call: ftruncate, args: [60, 128K] }
  - map: { name: data, size: 1 page }
  - syscall: { call: openat, args: [0, { text: /proc/self/mem }, 0], name: memory }

events:
  calls: { <<: $uprobe, event: uprobe/ref_ctr_offset=0x10002/ }

workload:
  - syscall: { call: mmap, args: [code, 1 page, 5, 0x12, 60, 0] }
  - syscall: { call: mmap, args: [data, 1 page, 3, 0x12, 60, 64K] }
  - syscall: { call: pread64, args: [{ result: memory }, { words: [0] }, 8, data], name: while_open }
  - close: calls
  - syscall: { call: pread64, args: [{ result: memory }, { words: [0] }, 8, data], name: closed }

expect:
  - { calls: while_open, is: { data.u64@0: 0x1_0000 } }
  - { calls: closed, is: { data.u64@0: 0 } }
