about: A member's period is its increase since the leader's last sample, and rows are ranked by period, not by samples.
requires: [breakpoints]

# On AArch64 a term takes the place of -g, which would bring in the bug of callchains/leaf_caller.yaml.
per_arch:
  x86_64: { option: -g, term: ":" }
  aarch64: { option: "", term: /call-graph=fp/ }

recorder: >-
  perf record --no-bpf-event -e {mem:<heap+0xa8>:rw${arch.term}u,mem:<heap+0xb8>:rw${arch.term}u}:S -c 1 ${arch.option}
  --per-thread -t <main>
readers:
  usual: perf report -n --show-total-period -g none --no-children -s sym
  apart: perf report -n --show-total-period -g none --no-children -s sym --no-group
  by_member: perf report --show-total-period -g none --no-children -s sym --group-sort-idx 1
  by_samples: perf report -F sample,period,sym -s sample,sym --no-group -g none --no-children
  callers: perf report -s sym --no-group -g none
  counts: perf report -s comm --no-group --no-children -g folded,0,caller,count
  periods: perf report -s comm --no-group --no-children -g folded,0,caller,period

setup:
  - map: { name: heap, size: 1 page, populate: true }
workload:
  # QEMU credits a hit to the member too, if the member was hit since the last context switch.
  - store: { region: heap+0xb8, times: 90 }
  - sleep: 100us
  - load: { region: heap+0xa8, depth: 1 }
  - repeat: { times: 5, steps: [store: { region: heap+0xb8, times: 2 }, sleep: 100us, store: heap+0xa8] }
  # The member does not move here, so it gets no samples.
  - store: { region: heap+0xa8, times: 4 }
  # No sample follows these stores.
  - store: { region: heap+0xb8, times: 1000 }

expect:
  - printed: usual
    agrees: true
    first: { symbol: store }
  - printed: apart
    sequence:
      - { event: "mem:*a8*", symbol: store, samples: 9, period: 9, overhead: 9000, total: 10 }
      - { event: "mem:*a8*", symbol: load, samples: 1, period: 1, overhead: 1000 }
      - { event: "mem:*b8*", symbol: load, samples: 1, period: 90, overhead: 9000, total: 100 }
      - { event: "mem:*b8*", symbol: store, samples: 5, period: 10, overhead: 1000 }
  - printed: { by: by_member, event: "mem:*b8*" }
    sequence: [{ symbol: load, period: 90 }, { symbol: store, period: 10 }]
  - printed: { by: by_samples, event: "mem:*b8*" }
    sequence: [{ symbol: store, samples: 5 }, { symbol: load, samples: 1 }]
  - printed: { by: callers, event: "mem:*b8*", symbol: [enter, frame1] }
    sequence: [{ symbol: enter, children: 10000 }, { symbol: frame1, children: 9000 }]
  - printed: { by: counts, event: "mem:*b8*", folded: true }
    sequence: [line: 1 enter;frame1;load, line: 5 enter;store]
  - printed: { by: periods, event: "mem:*b8*", folded: true }
    sequence: [line: 90 enter;frame1;load, line: 10 enter;store]
