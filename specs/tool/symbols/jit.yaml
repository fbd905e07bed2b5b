about: Anonymous code gets its names from the JIT map of its process, whichever thread maps it or runs it.
use: shared.yaml

recorder: perf record --no-bpf-event -e page-faults/name=faults/u -c 1 -d -p <main>
readers: { lines: $lines, top: $top }

setup:
  - map: { name: heap, size: 16 pages }
  - map:
      name: text
      size: 1 page
      code: true
      symbols:
        "LazyCompile:*run app.js:12": touch
        too_short: { at: load, size: 1 }
        abc: store
  - map: { name: common, size: 1 page, code: true, shared: true, symbols: { in_shared: touch } }
  - map: { name: data, size: 1 page, symbols: { not_code: 0 } }

workload:
  - touch: { region: heap, size: 5 pages, in: text }
  - load: { region: heap+5 pages, in: text }
  - store: { region: heap+6 pages, in: text, times: 4, stride: 1 page }
  - touch: { region: heap+10 pages, size: 3 pages, in: common }
  - thread:
      name: compiler
      steps:
        - map: { name: later, size: 1 page, code: true, symbols: { by_thread: touch } }
        - touch: { region: heap+13 pages, size: 1 page, in: later }
  - wait: compiler
  - touch: { region: heap+14 pages, size: 1 page, in: later }
  - touch: data

expect:
  - printed: { by: lines, addr: heap }
    all: { dso: "/tmp/perf-*.map" }
    same: dso
    sequence:
      - { symbol: "LazyCompile:*run app.js:12", symbol_offset: "< 128", times: 5 }
      - { symbol: "[unknown]" }
      - { symbol: abc, symbol_offset: "< 128", times: 4 }
      - { symbol: in_shared, times: 3 }
      - { symbol: by_thread, times: 2 }
  - { printed: { by: lines, addr: data }, is: { addr_symbol: "[unknown]", addr_file: //anon } }
  - printed: { by: top, dso: "[JIT] tid *" }
    sequence:
      - { symbol: "LazyCompile:*run app.js:12", samples: 5 }
      - { symbol: abc, samples: 4 }
      - { symbol: in_shared, samples: 3 }
      - { symbol: by_thread, samples: 2 }
      - { symbol: "[unknown]", samples: 1 }
