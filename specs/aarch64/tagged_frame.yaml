about: With the tagged address ABI, a callchain goes on past a frame pointer that has a tag.
requires: [aarch64, own_proc]
use: ../probe/code.yaml

setup:
  - map: { name: heap, size: 1 page }
  - $new_file
  - syscall:
      call: write
      args:
        - 60
        - words:
            - 0xaa1f03fdaa1d03e2 # 0: mov x2, x29; mov x29, xzr
            - 0x910003fda9bf7bfd # 8: stp x29, x30, [sp, -16]!; mov x29, sp
            - 0x580000a1b24807bd # 16: orr x29, x29, 0x0300000000000000; ldr x1, 40
            - 0xa8c17bfdf9000021 # 24: str x1, [x1]; ldp x29, x30, [sp], 16
            - 0xd65f03c0aa0203fd # 32: mov x29, x2; ret
            - heap # 40
        - 48
  - $map_file
  - syscall: { call: prctl, args: [55, 1, 0, 0, 0] } # PR_SET_TAGGED_ADDR_CTRL, PR_TAGGED_ADDR_ENABLE

events:
  faults: { event: minor-faults:u, period: 1, sample: [addr, callchain], exclude_callchain_kernel: true }

workload: [$run]

expect:
  - { samples: { addr: heap }, is: { callchain: [USER, text+24, workload] } }

snapshot: none
