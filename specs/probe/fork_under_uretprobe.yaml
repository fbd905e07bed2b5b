about: After a fork inside a function with a uretprobe, both tasks return to the real caller.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=uprobes%3A+Change+uprobe_copy_process%28%29+to+dup+return_instances"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=uprobes%3A+Teach+uprobe_copy_process%28%29+to+handle+CLONE_VFORK"
requires: [own_proc]
use: code.yaml

per_arch:
  x86_64:
    size: 72
    code:
      - 0x9090909090e28948 # 0: mov rdx, rsp
      - 0x9000000049258b48 # 8: mov rsp, [88]
      - 0x9090900000001be8 # 16: call 48
      - 0xc3d489480474c085 # 24: test eax, eax; jz 32; mov rsp, rdx; ret
      - 0x90909090905f076a # 32: push 7; pop rdi
      - 0x90050f0000003cb8 # 40: exit(edi)
      - 0x909090909090905e # 48: pop rsi, since a vfork child overwrites the return address
      - 0x909000000012058b # 56: mov eax, [80]
      - 0x90909090c356050f # 64: syscall; push rsi; ret
  aarch64:
    size: 72
    code:
      - 0xaa1e03eb910003ea # 0: mov x10, sp; mov x11, x30
      - 0x9100019f5800028c # 8: ldr x12, 88; mov sp, x12
      - 0xb400006094000008 # 16: bl 48; cbz x0, 32
      - 0xd65f01609100015f # 24: mov sp, x10; ret x11
      - 0xd2800ba8d28000e0 # 32: mov x0, 7; mov x8, 93
      - 0xd503201fd4000001 # 40: svc 0
      - 0x58000160d503201f # 48: nop, because no uprobe can be set on the load; ldr x0, 96
      - 0xd2801b88d2800001 # 56: mov x1, 0; mov x8, 220
      - 0xd65f03c0d4000001 # 64: svc 0; ret

setup:
  # A task's own stack is shared memory, so the child of a fork would write to its parent's frames there.
  - map: { name: stack, size: 4 pages }
  - $new_file
  - syscall: { call: write, args: [60, { words: $arch.code }, $arch.size] }
  - syscall: { call: pwrite64, args: [60, { words: [$call.number, stack+3 pages, $call.flags] }, 24, 80] }
  - $map_file

# x86-64 has a system call for each, and AArch64 passes flags to clone.
matrix:
  call: { fork: { number: 57, flags: 0x11 }, vfork: { number: 58, flags: 0x4111 } }

events:
  returns: { <<: $uretprobe, bp_len: 48 }

workload:
  - $run
  - syscall: { call: wait4, args: [-1, { words: [0] }, 0, 0], name: status }

expect:
  - { counter: returns, is: { value: 1 } }
  - { calls: status, is: { data.u32@0: 0x700 } }
