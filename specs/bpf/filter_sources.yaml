about: A BPF program can filter the overflows of a breakpoint and of a timer, without affecting the count.

matrix:
  source:
    breakpoint: { event: mem:alpha:x:u, period: 1, every: 3, samples: 2, value: 7, step: { call: { function: alpha, times: 7 } } }
    timer: { event: cpu-clock:u, period: 100000, every: 1000000, samples: 0, value: "> 1000000", step: { spin: { for: 3ms } } }

events:
  source: { event: $source.event, period: $source.period, start: disabled, ring: 1 }

workload:
  - bpf: { name: verdict, every: $source.every }
  - attach: { event: source, bpf: verdict }
  - enable: source
  - $source.step

expect:
  - { samples: source, count: $source.samples }
  - { counter: source, is: { value: $source.value } }
