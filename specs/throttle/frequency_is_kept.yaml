about: On a steady source, a frequency below the tick rate gives few samples, and a period of about the right size.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf_counter%3A+Fix+frequency+adjustment+for+%3C+HZ"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Reimplement+frequency+driven+sampling"

events:
  faults: { event: minor-faults:u, freq: 50, sample: [period] }

# With at most 5,000 faults per second the right period is at most 100, but the first few samples overshoot it.
workload:
  - map: { name: heap, size: 1 page }
  - repeat: { times: 250, steps: [spin: { for: 200us }, store: heap, advise: { region: heap, advice: dontneed }] }

expect:
  - samples: faults
    count: 3..8 + end.elapsed / 10ms
    all: { period: "<= 5000" }
