about: Names are demangled unless --no-demangle is given.
use: shared.yaml

recorder: perf record --no-bpf-event -e page-faults/name=faults/u -c 1 -d -- <workload>
readers:
  lines: $lines
  top: $top
  raw: perf script -F addr,ip,sym --no-demangle
  raw_top: perf report -n --sort dso,symbol --no-demangle

workload:
  - map: { name: heap, size: 10 pages }
  - map:
      <<: $code
      name: text
      file: lib
      symbols:
        camlStdlib__list__map_12: touch
        "Ljava/lang/String;indexOf([BI)I": load
        _ZN5space4workEv: store
  - map: { <<: $code, name: more, file: plain, symbols: { caml_alloc__small: touch } }
  - touch: { region: heap, size: 4 pages, in: text }
  - load: { region: heap+4 pages, in: text, times: 3, stride: 1 page }
  - store: { region: heap+7 pages, in: text, times: 2, stride: 1 page }
  - touch: { region: heap+9 pages, in: more }

expect:
  # perf can be built without a demangler for C++.
  - printed: { by: lines, addr: heap }
    sequence:
      - { symbol: Stdlib.list.map_12, times: 4 }
      - { symbol: "java.lang.String.indexOf(byte[], int)", times: 3 }
      - { symbol: ["space::work", _ZN5space4workEv], times: 2 }
      - { symbol: caml_alloc__small }
  - printed: { by: top, dso: lib }
    sequence:
      - { symbol: Stdlib.list.map_12 }
      - { symbol: "java.lang.String.indexOf(byte[], int)" }
      - { symbol: ["space::work", _ZN5space4workEv] }
  - printed: { by: raw, addr: heap }
    sequence:
      - { symbol: camlStdlib__list__map_12, times: 4 }
      - { symbol: "Ljava/lang/String;indexOf([BI)I", times: 3 }
      - { symbol: _ZN5space4workEv, times: 2 }
      - { symbol: caml_alloc__small }
  - { printed: { by: raw_top, dso: lib }, first: { symbol: camlStdlib__list__map_12 } }
