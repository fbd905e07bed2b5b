about: The irq_work_exit tracepoint may be counted but not sampled, because each sample's wakeup would hit it again.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=ftrace%2C+perf%3A+Avoid+infinite+event+generation+loop"
requires: [x86_64]
hazardous_before: ["3.13"]

events:
  counted: irq_vectors:irq_work_exit
  sampled: { event: irq_vectors:irq_work_exit, period: 1_000_000, start: disabled, fails: EPERM }
  by_frequency: { event: irq_vectors:irq_work_exit, freq: 1, start: disabled, fails: EPERM }
