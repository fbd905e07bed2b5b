about: In a 32-bit task, probed instructions keep their 32-bit meaning, and nested uretprobes fire in their callers with the return value.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=x86%2Fuprobes%3A+Fix+detection+of+32-bit+user+mode"
use: ../programs/shared.yaml

definitions: [&sampled { period: 1, sample: [identifier, ip, regs_user], sample_regs_user: [ax], track: [mmap] }]

# A uretprobe also probes its function's first instruction, which is a push for `outer` and an increment for `inner`.
events:
  outer: { <<: *sampled, event: "uretprobe:at_push" }
  inner: { <<: *sampled, event: "uretprobe:add_one", ring: { with: outer } }
  call: "uprobe:at_call"
  indirect_call: "uprobe:at_indirect_call"
  absolute_load: "uprobe:at_absolute_load"

# The program fails unless the instructions give the right result.
workload:
  - command: { run: [$tasks, $ia32.before_probe, instructions=2], cflags: $ia32.cflags }

expect:
  - { counter: { event: [call, indirect_call, absolute_load] }, count: 3, all: { value: 2 } }
  - samples: { event: [inner, outer] }
    count: 6
    all: { regs_user.abi: 1 }
    cycle:
      - { event: inner, ip: at_indirect_call+0, regs_user.ax: 1 }
      - { event: inner, ip: at_increment+0, regs_user.ax: 2 }
      - { event: outer, symbol: instructions, regs_user.ax: 73 }
