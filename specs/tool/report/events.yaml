about: Each event has its own table and total.
use: shared.yaml
requires: [breakpoints]
matrix: { input: $inputs }

recorder: >-
  perf record --no-bpf-event -e minor-faults/name=faults,period=1/u,major-faults/name=idle,period=1/u
  -e mem:<heap>:rw:u -c 3 ${input.option} -t <main> --per-thread
readers:
  tables: perf report -i <input> -n --show-total-period -s sym
  relative: perf report -i <input> -n -s sym -S store,load --percentage relative

setup:
  - map: { name: heap, size: 64 pages }
  - store: heap
workload:
  - touch: { region: heap+1 page, size: 15 pages }
  - load: { region: heap+32 pages, times: 5, stride: 1 page }
  - load: { region: heap, times: 6 }
  - store: { region: heap, times: 24 }

expect:
  - printed: tables
    agrees: true
    sequence:
      - { event: faults, symbol: touch, samples: 15, period: 15, overhead: 7500, total: 20 }
      - { event: faults, symbol: load, samples: 5, period: 5, overhead: 2500, total: 20 }
      - { event: "mem:*", symbol: store, samples: 8, period: 24, overhead: 8000, total: 30 }
      - { event: "mem:*", symbol: load, samples: 2, period: 6, overhead: 2000, total: 30 }
  - printed: relative
    sequence: [{ event: faults, symbol: load, overhead: 10000 }, overhead: 8000, overhead: 2000]
