about: While a timer is throttled, the task's events outside its group count and sample as ever.

sysctl: { perf_event_max_sample_rate: 100 }

events:
  timer: { event: cpu-clock, period: 200_000, read: [time_enabled, time_running] }
  faults: { event: minor-faults:u, period: 1 }
  clock: task-clock

workload:
  - map: { name: heap, size: 2 pages }
  - repeat: { times: 30, steps: [spin: { for: 1ms }, touch: heap, advise: { region: heap, advice: dontneed }] }

expect:
  - records: { type: THROTTLE, event: timer }
  - { records: faults, count: 60, all: { type: SAMPLE } }
  - { counter: clock, is: { value: ">= 24ms" } }
