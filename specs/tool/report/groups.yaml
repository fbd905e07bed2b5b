about: A group's events share one table, which has a row wherever any of them has samples.
use: shared.yaml
requires: [breakpoints]

recorder: >-
  perf record --no-bpf-event -e {mem:<heap+0xa8>:rw:u,mem:<heap+0xb8>:rw:u,mem:<heap+0xc8>:rw:u} -c 1
  -o - -p <main>
readers:
  usual: perf report -i <input> -n --show-total-period -s sym
  collapsed: perf report -i <input> -n -s comm,sym
  relative: perf report -i <input> -n -s sym -S load,touch --percentage relative

setup:
  - map: { name: heap, size: 1 page, populate: true }
workload:
  - store: { region: heap+0xa8, times: 3 }
  - load: { region: heap+0xa8, times: 1 }
  - store: { region: heap+0xb8, times: 2 }
  - thread: { name: helper, steps: [load: { region: heap+0xb8, times: 7 }, store: { region: heap+0xc8, times: 5 }] }
  - wait: helper
  - touch: { region: heap+0xb8, size: 1 }

expect:
  - printed: { by: [usual, collapsed], event: "mem:*a8*" }
    each: by
    groups: 2
    sequence:
      - { symbol: store, samples: 3, overhead: 7500 }
      - { symbol: load, samples: 1, overhead: 2500 }
      - { symbol: touch, samples: 0, overhead: 0 }
  - printed: { by: [usual, collapsed], event: "mem:*b8*" }
    each: by
    sequence: [{ samples: 2, overhead: 2000 }, { samples: 7, overhead: 7000 }, { samples: 1, overhead: 1000 }]
  - printed: { by: [usual, collapsed], event: "mem:*c8*" }
    each: by
    sequence: [{ samples: 5, overhead: 10000 }, { samples: 0, overhead: 0, times: 2 }]
  - printed: usual
    agrees: true
  - printed: { by: relative, event: "mem:*b8*" }
    sequence: [{ symbol: load, overhead: 8750 }, { symbol: touch, overhead: 1250 }]
