about: A kernel callchain taken at a tracepoint lists its first address once.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=Revert+%22perf%2Fx86%3A+Always+store+regs-%3Eip+in+perf_callchain_kernel%28%29%22"

per_arch:
  x86_64: { bug: callchain-repeats-first-address, wrong: ip }
  aarch64: { bug: arm64-callchain-wrong-second-address, wrong: [ip, 0] }

events:
  switches: { event: sched:sched_switch, period: 1, sample: [ip, callchain] }

workload:
  - sleep: 1ms

expect:
  - { samples: switches, all: { callchain.0: KERNEL, callchain.1: ip, callchain.2: { all_of: [kernel, "!= ip"] } } }

known_bug:
  bug: $arch.bug
  expect:
    - { samples: switches, all: { callchain.0: KERNEL, callchain.1: ip, callchain.2: $arch.wrong } }

snapshot: none
