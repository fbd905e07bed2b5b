about: Each event has its own table and total, and --group puts the tables side by side.
use: shared.yaml
requires: [breakpoints]
matrix: { input: $inputs }

recorder: >-
  perf record --no-bpf-event -e minor-faults/name=faults,period=1/u,major-faults/name=idle,period=1/u
  -e mem:<heap>:rw:u -c 3 ${input.option} -t <main> --per-thread
readers:
  tables: perf report -i <input> -n --show-total-period -s sym
  # With data in pipe form, --group writes a byte into perf's table of event ids, which crashes it for some ids.
  to_file: perf inject -i <input> -o file.data
  forced: perf report -i file.data -n --show-total-period -s sym --group --no-skip-empty
  relative: perf report -i <input> -n -s sym -S store,load --percentage relative

setup:
  - map: { name: heap, size: 256K }
  - store: heap
workload:
  - touch: { region: heap+4K, size: 60K }
  - load: { region: heap+128K, times: 5, stride: 4K }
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
  - printed: relative
    sequence: [{ event: faults, symbol: load, overhead: 10000 }, overhead: 8000, overhead: 2000]
