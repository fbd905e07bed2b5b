about: In frequency mode the period falls all the way to 1 once events come less often than the frequency.
links:
  - "https://git.kernel.org/torvalds/c/62c0b1061593"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Fix+signed+comparison+in+perf_adjust_period%28%29"

sysctl: { perf_event_max_sample_rate: 100_000 }

definitions:
  - &hit [spin: { for: 200us }, store: heap, advise: { region: heap, advice: dontneed }]

events:
  faults: { event: minor-faults:u, freq: 100, sample: [period] }

# After PERIOD the next fault is sampled, and each sample adjusts the period by an eighth of the way, or at least by 1.
workload:
  - map: { name: heap, size: 1 page }
  - repeat: { times: 20, steps: [*hit] }
  - mark: raised
  - repeat: { times: 120, steps: [period: { event: faults, value: 100_000 }, *hit] }

expect:
  - { samples: faults, any: { period: "> 1" } }
  - { samples: { event: faults, period: 1 }, between: [raised, end], count: ">= 1" }

known_bug:
  bug: frequency-period-stops-falling
  expect:
    - { samples: { event: faults, period: 1 }, between: [raised, end], count: 0 }
