about: A private mapping made after the open gets every uprobe that can be installed, a shared mapping gets none, and the file never changes.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=uprobes%3A+Fix+mmap_region%28%29%27s+mm-%3Emm_rb+corruption+if+uprobe_mmap%28%29+fails"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=uprobes%3A+Restrict+valid_vma%28false%29+to+skip+VM_SHARED+vmas"
requires: [own_proc]
use: code.yaml
hazardous_before: ["4.19"]

per_arch:
  x86_64:
    size: 16
    code:
      - 0x90909090909090c3 # 0: ret
      - 0x909090909090d08e # 8: mov ss, eax
    first_byte: 0xc3
  aarch64:
    size: 16
    code:
      - 0xd503201fd65f03c0 # 0: ret
      - 0xd503201fc85f7c00 # 8: ldxr x0, [x0]
    first_byte: 0xc0

setup:
  - $new_file
  - syscall: { call: write, args: [60, { words: $arch.code }, $arch.size] }
  - map: { name: path, size: 1 page }
  - syscall: { call: pread64, args: [60, path, 16, 2K] }

events:
  calls: { <<: $uprobe, bp_addr: path, bp_len: 0 }
  unfit: { <<: $uprobe, bp_addr: path, bp_len: 8 }

workload:
  - syscall: { call: mmap, args: [text, 1 page, 5, 0x11, 60, 0] }
  - [$run, read: calls]
  - $map_file
  - [$run, read: calls]
  - syscall: { call: pread64, args: [60, { words: [0] }, 1, 0], name: on_file }

expect:
  - { reads: calls, sequence: [value: 0, value: 1] }
  - { calls: on_file, is: { data.u8@0: $arch.first_byte } }
