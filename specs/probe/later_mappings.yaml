about: A private mapping made after the open gets every uprobe that can be installed, a shared mapping gets none, and the file never changes.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=uprobes%3A+Fix+mmap_region%28%29%27s+mm-%3Emm_rb+corruption+if+uprobe_mmap%28%29+fails"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=uprobes%3A+Restrict+valid_vma%28false%29+to+skip+VM_SHARED+vmas"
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
        - 16
  - map: { name: path, size: 4K }
  - syscall: { call: pread64, args: [60, path, 16, 2K] }

events:
  calls: { <<: $uprobe, bp_addr: path, bp_len: 0 }
  unfit: { <<: $uprobe, bp_addr: path, bp_len: 8 }

workload:
  - syscall: { call: mmap, args: [text, 4K, 5, 0x11, 60, 0] }
  - [$run, read: calls]
  - $map_file
  - [$run, read: calls]
  - syscall: { call: pread64, args: [60, { words: [0] }, 1, 0], name: on_file }

expect:
  - { reads: calls, sequence: [value: 0, value: 1] }
  - { calls: on_file, is: { data.u8@0: 0xc3 } }
