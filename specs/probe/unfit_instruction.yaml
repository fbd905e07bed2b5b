about: A uprobe on an instruction that cannot be stepped is refused, and the code runs as before.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=uprobes%2Fx86%3A+Prohibit+probing+on+MOV+SS+instruction"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=uprobes%2Ftracing%3A+Fix+uprobe_perf_open%28%29+on+uprobe_apply%28%29+failure"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=uprobes%2Fx86%3A+Remove+incorrect+WARN_ON%28%29+in+uprobe_init_insn%28%29"
requires: [x86_64, own_proc]
use: code.yaml
hazardous_before: ["4.19"]

setup:
  - $new_file
  - syscall:
      call: write
      args:
        - 60
        - words:
            - 0x90909090909090c3 # 0: ret
            - 0x909090909090d08e # 8: mov ss, eax
            - 0x6666666666666666 # 16: prefixes with no instruction
            - 0x6666666666666666
        - 32
  - $map_file

events:
  stack_segment: { <<: $uprobe, bp_len: 8, fails: ENOTSUPP }
  no_instruction: { <<: $uprobe, bp_len: 16, fails: ENOEXEC }

workload:
  - open: [stack_segment, no_instruction]
  - $run
