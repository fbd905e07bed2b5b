about: A uprobe needs a path of bounded length to a regular file, and an offset within it.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=tracing%2Fperf%3A+Use+strndup_user%28%29+instead+of+buggy+open-coded+version"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Fcore%3A+Fix+perf_uprobe_init%28%29"
use: code.yaml
hazardous_before: ["5.1"]

setup:
  - $new_file
  - syscall: { call: pwrite64, args: [60, { text: / }, 1, 64] }
  - syscall: { call: pwrite64, args: [60, { text: /proc/self/none }, 15, 128] }
  - $map_file
  - map: { name: long, size: 2 pages }
  - store: { region: long, times: 4K, stride: 1 }

events:
  too_long: { <<: $uprobe, bp_addr: long, fails: E2BIG }
  empty: { <<: $uprobe, bp_addr: long+4K, fails: EINVAL }
  folder: { <<: $uprobe, bp_addr: text+64, fails: EINVAL }
  missing: { <<: $uprobe, bp_addr: text+128, fails: ENOENT }
  past_the_end: { <<: $uprobe, bp_len: 1M, fails: EINVAL }
  branches: { <<: $uprobe, period: 1, sample: [branch_stack], branch_sample_type: [any], fails: EOPNOTSUPP }
