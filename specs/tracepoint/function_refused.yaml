about: The function tracer's event takes no user callchain or stack, and is not for ordinary users.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Fftrace%3A+Fix+paranoid+level+for+enabling+function+tracer"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Disallow+user-space+callchains+for+function+trace+events"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Disallow+user-space+stack+dumps+for+function+trace+events"
hazardous_before: ["3.15"]

definitions: [&function { event: ftrace:function, start: disabled }]

sysctl: { perf_event_paranoid: 1 }

events:
  user_callchain: { <<: *function, period: 1, fails: EINVAL }
  user_stack: { <<: *function, period: 1, exclude_callchain_user: true, sample: [stack_user], sample_stack_user: 64, fails: EINVAL }
  unprivileged: { <<: *function, fails: EPERM }

workload:
  - drop_privilege
  - open: [unprivileged]
