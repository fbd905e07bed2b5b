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
  - map: { name: heap, size: 512K }
workload:
  - map: { name: text, file: lib, offset: 4K, size: 4K, code: true, populate: true, symbols: { named: touch } }
  - touch: { region: heap, size: 44K }
  - load: { region: heap+64K, times: 1 }
  - touch: { region: heap+128K, size: 20K, in: text }
  - load: { region: heap+192K, times: 3, stride: 4K, in: text }
  - store: { region: heap+256K, times: 2, stride: 4K, in: text }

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
