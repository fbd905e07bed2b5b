about: A uprobe fires on a NOP with one prefix or many.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=uprobes%2Fx86%3A+Allow+to+probe+a+NOP+instruction+with+0x66+prefix"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=uprobes%3A+Do+not+use+prefixes.nbytes+when+looping+over+prefixes.bytes"
requires: [x86_64, own_proc]
use: code.yaml
hazardous_before: ["5.9.14", "5.10"]

setup:
  - $new_file
  - syscall:
      call: write
      args:
        - 60
        - words:
            - 0x90900000441f0f66 # 0: nopw [rax + rax]
            - 0x0f66666666666666 # 8: the same with seven prefixes
            - 0x900000000000841f
            - 0x90909090909090c3 # 24: ret
        - 32
  - $map_file

events:
  one: { <<: $uprobe, bp_len: 0 }
  seven: { <<: $uprobe, bp_len: 8 }

workload: [$run, $run]

expect:
  - { counter: one, is: { value: 2 } }
  - { counter: seven, is: { value: 2 } }
