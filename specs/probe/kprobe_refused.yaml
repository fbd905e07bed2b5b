about: A kprobe needs a readable name of bounded length, and a function that may be probed.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Fcore%3A+Fix+perf_kprobe_init%28%29"
hazardous_before: ["4.17"]

# The function that handles a kprobe's own exception.
per_arch:
  x86_64: exc_int3
  aarch64: el1h_64_sync_handler

setup:
  - map: { name: long, size: 2 pages }
  - store: { region: long, times: 4K, stride: 1 }

# The name shares its field with a breakpoint's address.
events:
  too_long: { event: kprobe/retprobe=0/, bp_addr: long, fails: E2BIG }
  empty: { event: kprobe/retprobe=0/, bp_addr: long+4K, fails: EINVAL }
  unreadable: { event: kprobe/retprobe=0/, bp_addr: 8, fails: EFAULT }
  forbidden: { event: "kprobe:$arch", fails: EINVAL }
  branches: { event: "kprobe:sys_getsid", period: 1, sample: [branch_stack], branch_sample_type: [any], fails: EOPNOTSUPP }
