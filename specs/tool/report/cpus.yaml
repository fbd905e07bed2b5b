about: The sort key cpu and the filter -C go by the CPU of each sample.
requires: [two_cpus]

recorder: perf record --no-bpf-event -e minor-faults/name=faults/u -c 1 --sample-cpu -p <main>
readers:
  cpu: perf report -n -s cpu
  cpu_symbol: perf report -n -s cpu,sym
  first: perf report -n -s sym -C <cpu0>
  second: perf report -n -s sym --cpu <cpu1>
  both: perf report -n -s sym -C <cpu1>,<cpu0>
  socket: perf report -n -s socket

workload:
  - map: { name: heap, size: 64 pages }
  - migrate: 0
  - touch: { region: heap, size: 3 pages }
  - migrate: 1
  - touch: { region: heap+16 pages, size: 11 pages }
  - load: { region: heap+32 pages, times: 5, stride: 1 page }
  - migrate: 0
  - load: { region: heap+48 pages }

expect:
  - printed: cpu
    sequence: [{ cpu: 1, samples: 16, overhead: 8000 }, { cpu: 0, samples: 4, overhead: 2000 }]
  - printed: cpu_symbol
    agrees: true
    count: 4
  - printed: first
    sequence: [{ symbol: touch, samples: 3, overhead: 7500 }, { symbol: load, samples: 1, overhead: 2500 }]
  - printed: second
    sequence: [{ symbol: touch, samples: 11 }, { symbol: load, samples: 5 }]
    all: { total: 16 }
  - printed: both
    agrees: true
  - printed: socket
    none: { line: "*;-*" }
    sum: { samples: 20 }
