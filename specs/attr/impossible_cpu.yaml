about: Each kind of event refuses a CPU that cannot exist, and a refused breakpoint holds no slot.
links: ["https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Validate+cpu+early+in+perf_event_alloc%28%29"]
requires: [four_watchpoints]
use: ../breakpoint/shared.yaml
per_arch: $rivals
hazardous_before: ["3.0"]

setup: [map: { name: cell, size: 1 page }]

events:
  absent: { event: $arch.first, target: { raw_pid: 0, raw_cpu: absent }, fails: EINVAL }
  far: { event: $arch.first, target: { raw_pid: 0, raw_cpu: 0x7fffffff }, fails: EINVAL }
  negative: { event: $arch.first, target: { raw_pid: 0, raw_cpu: -2 }, fails: EINVAL }
  neither: { event: $arch.first, target: { raw_pid: -1, raw_cpu: -1 }, fails: EINVAL }
  clock: { event: cpu-clock:u, target: { raw_pid: 0, raw_cpu: absent }, fails: EINVAL }
  faults: { event: minor-faults:u, target: { raw_pid: 0, raw_cpu: absent }, fails: EINVAL }
  every_slot: { event: $arch.first, copies: 4 }

workload:
  - $arch.hit_first

expect:
  - { counter: every_slot, is: { value: 4 } }
