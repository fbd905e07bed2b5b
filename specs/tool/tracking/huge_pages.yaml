about: An address in a huge page leads to its anonymous mapping, and code there gets its name from the JIT map.
use: shared.yaml

matrix:
  pages: [thp, hugetlb]

recorder: perf record --no-bpf-event -e page-faults/name=faults/u -c 1 -d -k monotonic -- <workload>
readers: { lines: $lines, top: $top }

workload:
  - map: { name: huge, size: 2 huge, pages: $pages }
  - map: { name: text, size: 1 huge, pages: $pages, code: true, symbols: { compiled: store } }
  - store: { region: huge+2097151, times: 2, stride: 1, in: text }

expect:
  - printed: { by: lines, addr: huge }
    all: { symbol: compiled, dso: "/tmp/perf-*.map", addr_file: "*anon*" }
    sequence: [{ addr: huge+2097151 }, { addr: huge+1 huge }]
  - { printed: { by: top, symbol: compiled }, is: { samples: 2 } }
