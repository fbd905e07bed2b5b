about: In a 32-bit task, nested uretprobes fire in their callers, with the return value in its register.
use: ../programs/shared.yaml

definitions: [&sampled { period: 1, sample: [identifier, ip, regs_user], sample_regs_user: [ax], track: [mmap] }]

events:
  outer: { <<: *sampled, event: "uretprobe:at_push" }
  inner: { <<: *sampled, event: "uretprobe:add_one", ring: { with: outer } }

workload:
  - command: { run: [$tasks, $ia32.before_probe, instructions=1], cflags: $ia32.cflags }

expect:
  - samples: { event: [inner, outer] }
    all: { regs_user.abi: 1 }
    sequence:
      - { event: inner, ip: at_indirect_call+0, regs_user.ax: 1 }
      - { event: inner, ip: at_increment+0, regs_user.ax: 2 }
      - { event: outer, symbol: instructions, regs_user.ax: 73 }
