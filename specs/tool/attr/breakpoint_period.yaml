about: A breakpoint samples every hit, unless -c gives another period.
requires: [breakpoints]

matrix:
  option:
    none: { flags: "", period: 1, stores: 12, accesses: 18, calls: 6, total: 36 }
    count: { flags: -c 3, period: 3, stores: 4, accesses: 6, calls: 2, total: 12 }

# Each CPU counts towards a period of its own, so the task stays on one.
setup:
  - migrate: 0
  - map: { name: data, size: 1 page, populate: true }
  - map: { name: text, size: 1 page, code: true, file: lib, offset: 1 page, symbols: { target: alpha } }

recorder: >-
  perf record --no-bpf-event ${option.flags} -p <main> -e mem:<data>/8:w:u,mem:<data+64>:u -e mem:<text+alpha>:x:u
readers:
  lines: perf script -F event,period,ip,sym
  top: perf report -n --show-total-period --sort symbol

workload:
  - store: { region: data+7, times: 12 }
  - load: { region: data, times: 5 }
  - store: { region: data+8, times: 5 }
  - load: { region: data+67, times: 18 }
  - load: { region: data+68, times: 5 }
  - call: { function: alpha, in: text, times: 6 }

expect:
  - attr: {}
    sequence:
      - { bp_addr: data+0, bp_len: 8, bp_type: 2 }
      - { bp_addr: data+64, bp_len: 4, bp_type: 3 }
      - { bp_addr: text, bp_type: 4 }
    all: { type: 5, freq: false, sample_period: $option.period, exclude_kernel: true }
  - samples: {}
    sequence:
      - { ip: store, times: $option.stores }
      - { ip: load, times: $option.accesses }
      - { symbol: target, times: $option.calls }
  - messages: { by: recorder, line: "*Captured and wrote*" }
    is: { line: "*(${option.total} samples)*" }
  - printed: lines
    agrees: true
  - printed: top
    sequence:
      - { symbol: store, samples: $option.stores, period: 12 }
      - { symbol: load, samples: $option.accesses, period: 18 }
      - { symbol: target, samples: $option.calls, period: 6 }
