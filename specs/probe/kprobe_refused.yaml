about: A kprobe needs a readable name of bounded length, and a function that may be probed.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Fcore%3A+Fix+perf_kprobe_init%28%29"
requires: [x86_64]
hazardous_before: ["4.17"]

setup:
  - map: { name: long, size: 8K }
  - store: { region: long, times: 4K, stride: 1 }

# The name shares its field with a breakpoint's address.
events:
  too_long: { event: kprobe/retprobe=0/, bp_addr: long, fails: E2BIG }
  empty: { event: kprobe/retprobe=0/, bp_addr: long+4K, fails: EINVAL }
  unreadable: { event: kprobe/retprobe=0/, bp_addr: 8, fails: EFAULT }
  forbidden: { event: "kprobe:exc_int3", fails: EINVAL }
  branches: { event: "kprobe:__x64_sys_getsid", period: 1, sample: [branch_stack], branch_sample_type: [any], fails: EOPNOTSUPP }
