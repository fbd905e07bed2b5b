about: A uprobe on an instruction that cannot be stepped is refused, and the code runs as before.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=uprobes%2Fx86%3A+Prohibit+probing+on+MOV+SS+instruction"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=uprobes%2Ftracing%3A+Fix+uprobe_perf_open%28%29+on+uprobe_apply%28%29+failure"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=uprobes%2Fx86%3A+Remove+incorrect+WARN_ON%28%29+in+uprobe_init_insn%28%29"
requires: [own_proc]
use: code.yaml
hazardous_before: ["4.19"]

per_arch:
  x86_64:
    size: 32
    code:
      - 0x90909090909090c3 # 0: ret
      - 0x909090909090d08e # 8: mov ss, eax
      - 0x6666666666666666 # 16: prefixes with no instruction
      - 0x6666666666666666
    errnos: { first: ENOTSUPP, second: ENOEXEC }
  aarch64:
    size: 24
    code:
      - 0xd503201fd65f03c0 # 0: ret
      - 0xd503201fc85f7c00 # 8: ldxr x0, [x0]
      - 0xd503201fd4000001 # 16: svc 0
    errnos: { first: EINVAL, second: EINVAL }

setup:
  - $new_file
  - syscall: { call: write, args: [60, { words: $arch.code }, $arch.size] }
  - $map_file

events:
  stack_segment: { <<: $uprobe, bp_len: 8, fails: $arch.errnos.first }
  no_instruction: { <<: $uprobe, bp_len: 16, fails: $arch.errnos.second }

workload:
  - open: [stack_segment, no_instruction]
  - $run
