about: Samples in no known mapping, or in no symbol, get a row for each address and pass no filter by name.

# With --synth no, perf knows nothing of the mappings that `setup` made.
recorder: perf record --no-bpf-event -e minor-faults/name=faults/u -c 1 --synth no -p <main>
readers:
  files: perf report -n -s dso
  symbols: perf report -n -s dso,sym
  by_file: perf report -n -s dso,sym -d lib --percentage relative
  by_symbol: perf report -n -s dso,sym -S named
  by_substring: perf report -n -s comm,sym --symbol-filter a
  resolved: perf report -n -s dso -U

setup:
  - map: { name: heap, size: 128 pages }
workload:
  - map: { name: text, file: lib, offset: 1 page, size: 1 page, code: true, populate: true, symbols: { named: touch } }
  - touch: { region: heap, size: 11 pages }
  - load: { region: heap+16 pages, times: 1 }
  - touch: { region: heap+32 pages, size: 5 pages, in: text }
  - load: { region: heap+48 pages, times: 3, stride: 1 page, in: text }
  - store: { region: heap+64 pages, times: 2, stride: 1 page, in: text }

expect:
  - printed: files
    sequence: [{ dso: "[unknown]", samples: 12 }, { dso: lib, samples: 10 }]
  - printed: symbols
    sequence:
      - { dso: "[unknown]", symbol: "[unknown]", samples: 11 }
      - { dso: lib, symbol: named, samples: 5 }
      - { dso: lib, symbol: "[unknown]", samples: 3 }
      - { dso: lib, symbol: "[unknown]", samples: 2 }
      - { dso: "[unknown]", symbol: "[unknown]", samples: 1 }
  - printed: by_file
    sequence: [overhead: 5000, overhead: 3000, overhead: 2000]
  - printed: { by: [by_symbol, by_substring, resolved] }
    each: by
    groups: 3
    is: { samples: 5 }
