about: --group puts the tables of separate events side by side.
requires: [breakpoints]

recorder: >-
  perf record --no-bpf-event -e minor-faults/name=faults,period=1/u,major-faults/name=idle,period=1/u
  -e mem:<heap>:rw:u -c 3 -t <main> --per-thread
readers:
  # With data in pipe form, --group and --no-group damage perf's table of event ids, which crashes it now and then.
  forced: perf report -n --show-total-period -s sym --group --no-skip-empty

setup:
  - map: { name: heap, size: 64 pages }
  - store: heap
workload:
  - touch: { region: heap+1 page, size: 15 pages }
  - load: { region: heap+32 pages, times: 5, stride: 1 page }
  - load: { region: heap, times: 6 }
  - store: { region: heap, times: 24 }

expect:
  - printed: { by: forced, event: faults }
    sequence:
      - { symbol: touch, samples: 15, overhead: 7500 }
      - { symbol: load, samples: 5, overhead: 2500 }
      - { symbol: store, samples: 0, overhead: 0 }
  - printed: { by: forced, event: idle }
    count: 3
    all: { samples: 0, period: 0, overhead: 0 }
  - printed: { by: forced, event: "mem:*" }
    sequence:
      - { symbol: touch, samples: 0, period: 0, overhead: 0 }
      - { symbol: load, samples: 2, period: 6, overhead: 2000 }
      - { symbol: store, samples: 8, period: 24, overhead: 8000 }
