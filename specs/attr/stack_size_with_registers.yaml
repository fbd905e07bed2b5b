about: An invalid user stack size is refused even if the kernel checks a valid register mask after it.
links: ["https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Return+proper+values+for+user+stack+errors"]

definitions: [&stack { event: dummy:u, period: 1, sample: [stack_user, regs_intr], sample_regs_intr: [arg0], ring: none }]

events:
  valid: { <<: *stack, sample_stack_user: 8 }
  odd: { <<: *stack, sample_stack_user: 12, fails: EINVAL }
  too_large: { <<: *stack, sample_stack_user: 65536, fails: EINVAL }
