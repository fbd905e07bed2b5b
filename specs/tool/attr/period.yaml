about: A period or freq term overrides -c and -F for its event alone, and decides whether samples carry their period.
use: shared.yaml

definitions:
  - &with { contains: period }
  - &without { not: { contains: period } }

matrix:
  option:
    count: { flags: -c 3, freq: false, rate: 3, plain: *without, fixed: *without, varying: *with }
    freq: { flags: -F 250, freq: true, rate: 250, plain: *with, fixed: *without, varying: *with }
    freq_without_period:
      { flags: -F 250 --no-period, freq: true, rate: 250, plain: *without, fixed: *without, varying: *without }

recorder: >-
  perf record --no-bpf-event -d ${option.flags} -e minor-faults/name=each,period=1/u,faults/name=plain/u
  -e major-faults/name=wide,period=0x100000002/u,major-faults/name=varying,freq=100/u -- <workload>
readers:
  lines: perf script -F event,tid,addr,period
  rates: perf evlist -F

workload: $family

expect:
  - attr: {}
    sequence: &attrs
      - { event: each, freq: false, sample_period: 1, sample: $option.fixed }
      - { event: plain, freq: $option.freq, sample_period: $option.rate, sample: $option.plain }
      - { event: wide, freq: false, sample_period: 0x100000002, sample: $option.fixed }
      - { event: varying, freq: true, sample_period: 100, sample: $option.varying }
  - opens: { used: true }
    each: cpu
    sequence: *attrs
  - samples: { event: each, addr: [own, threads, childs] }
    count: 36
    all: { period: 1 }
  - printed: { by: lines, event: each, addr: [own, threads, childs] }
    count: 36
    all: { period: 1 }
  - printed: rates
    sequence:
      - { line: "each: sample_period=1" }
      - { line: "plain: sample_*=${option.rate}" }
      - { line: "wide: sample_period=4294967298" }
      - { line: "varying: sample_freq=100" }
