about: Code keeps its symbols when another part of its mapping is covered, and gets new ones when it is covered itself.
use: shared.yaml

recorder: perf record --no-bpf-event -e page-faults/name=faults/u -c 1 -d -k monotonic -- <workload>
readers: { lines: $lines, top: $top }

workload:
  - map: { name: heap, size: 32 pages }
  # These steps put code into five pages of one file, and declare the addresses at which it later runs.
  - map: { name: area, size: 5 pages }
  - map: { <<: $code, name: p0, at: area, file: old, offset: 1 page, symbols: { old0: touch } }
  - map: { <<: $code, name: p1, at: area+1 page, file: old, offset: 2 pages, symbols: { old1: touch } }
  - map: { <<: $code, name: p2, at: area+2 pages, file: old, offset: 3 pages, symbols: { old2: touch } }
  - map: { <<: $code, name: p3, at: area+3 pages, file: old, offset: 4 pages, symbols: { old3: touch } }
  - map: { <<: $code, name: p4, at: area+4 pages, file: old, offset: 5 pages, symbols: { old4: touch } }
  - map: { name: whole, at: area, size: 5 pages, file: old, offset: 1 page, prot: rx, populate: true }
  - touch: { region: heap, size: 1 page, in: p2 }

  - map: { <<: $code, name: middle, at: area+2 pages, file: new, offset: 1 page, symbols: { in_middle: touch } }
  - touch: { region: heap+1 page, size: 1 page, in: p1 }
  - touch: { region: heap+2 pages, size: 2 pages, in: middle }
  - touch: { region: heap+4 pages, size: 1 page, in: p3 }

  - map: { <<: $code, name: head, at: area, file: new, offset: 3 pages, symbols: { at_head: touch } }
  - map: { <<: $code, name: tail, at: area+4 pages, file: new, offset: 5 pages, symbols: { at_tail: touch } }
  - touch: { region: heap+5 pages, size: 1 page, in: head }
  - touch: { region: heap+6 pages, size: 1 page, in: p1 }
  - touch: { region: heap+7 pages, size: 1 page, in: p3 }
  - touch: { region: heap+8 pages, size: 1 page, in: tail }

  # The old file comes back one page lower, so the same addresses now have other symbols of the same file.
  - map: { name: shifted, at: area, size: 4 pages, file: old, offset: 2 pages, prot: rx, populate: true }
  - touch: { region: heap+9 pages, size: 1 page, in: p0 }
  - touch: { region: heap+10 pages, size: 1 page, in: p1 }
  - touch: { region: heap+11 pages, size: 1 page, in: p3 }
  - touch: { region: heap+12 pages, size: 1 page, in: tail }

  # A change of protection splits a mapping, and the kernel reports each piece that becomes executable again.
  - protect: { region: area+1 page, size: 2 pages, prot: r }
  - protect: { region: area+2 pages, size: 1 page, prot: rx }
  - touch: { region: heap+13 pages, size: 1 page, in: p0 }
  - touch: { region: heap+14 pages, size: 1 page, in: p2 }
  - touch: { region: heap+15 pages, size: 1 page, in: p3 }

  # Anonymous code takes the place of a file's, and a file's then takes its place.
  - map: { name: generated, at: area+2 pages, size: 1 page, code: true, symbols: { compiled: touch } }
  - touch: { region: heap+16 pages, size: 1 page, in: generated }
  - map: { name: again, at: area+2 pages, size: 1 page, file: old, offset: 1 page, prot: rx, populate: true }
  - touch: { region: heap+17 pages, size: 1 page, in: p2 }

expect:
  - printed: { by: lines, addr: heap }
    stride: { addr: 1 page }
    same: symbol_offset
    sequence:
      - { symbol: old2, dso: old }
      - { symbol: old1, dso: old }
      - { symbol: in_middle, dso: new, times: 2 }
      - { symbol: old3, dso: old }
      - { symbol: at_head, dso: new }
      - { symbol: old1, dso: old }
      - { symbol: old3, dso: old }
      - { symbol: at_tail, dso: new }
      - { symbol: old1, dso: old }
      - { symbol: old2, dso: old }
      - { symbol: old4, dso: old }
      - { symbol: at_tail, dso: new }
      - { symbol: old1, dso: old }
      - { symbol: old3, dso: old }
      - { symbol: old4, dso: old }
      - { symbol: compiled, dso: "/tmp/perf-*.map" }
      - { symbol: old0, dso: old }
  - { printed: lines, agrees: true }
  - { printed: top, agrees: true }
  - { printed: { by: top, symbol: old1 }, is: { samples: 4 } }
  - { printed: { by: top, symbol: old3 }, is: { samples: 3 } }
  - { printed: { by: top, symbol: compiled }, is: { samples: 1 } }
