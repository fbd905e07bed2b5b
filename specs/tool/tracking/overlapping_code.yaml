about: Code keeps its symbols when another part of its mapping is covered, and gets new ones when it is covered itself.
use: shared.yaml

recorder: perf record --no-bpf-event -e page-faults/name=faults/u -c 1 -d -k monotonic -- <workload>
readers: { lines: $lines, top: $top }

workload:
  - map: { name: heap, size: 128K }
  # These steps put code into five pages of one file, and declare the addresses at which it later runs.
  - map: { name: area, size: 20K }
  - map: { <<: $code, name: p0, at: area, file: old, offset: 4K, symbols: { old0: touch } }
  - map: { <<: $code, name: p1, at: area+4K, file: old, offset: 8K, symbols: { old1: touch } }
  - map: { <<: $code, name: p2, at: area+8K, file: old, offset: 12K, symbols: { old2: touch } }
  - map: { <<: $code, name: p3, at: area+12K, file: old, offset: 16K, symbols: { old3: touch } }
  - map: { <<: $code, name: p4, at: area+16K, file: old, offset: 20K, symbols: { old4: touch } }
  - map: { name: whole, at: area, size: 20K, file: old, offset: 4K, prot: rx, populate: true }
  - touch: { region: heap, size: 4K, in: p2 }

  - map: { <<: $code, name: middle, at: area+8K, file: new, offset: 4K, symbols: { in_middle: touch } }
  - touch: { region: heap+4K, size: 4K, in: p1 }
  - touch: { region: heap+8K, size: 8K, in: middle }
  - touch: { region: heap+16K, size: 4K, in: p3 }

  - map: { <<: $code, name: head, at: area, file: new, offset: 12K, symbols: { at_head: touch } }
  - map: { <<: $code, name: tail, at: area+16K, file: new, offset: 20K, symbols: { at_tail: touch } }
  - touch: { region: heap+20K, size: 4K, in: head }
  - touch: { region: heap+24K, size: 4K, in: p1 }
  - touch: { region: heap+28K, size: 4K, in: p3 }
  - touch: { region: heap+32K, size: 4K, in: tail }

  # The old file comes back one page lower, so the same addresses now have other symbols of the same file.
  - map: { name: shifted, at: area, size: 16K, file: old, offset: 8K, prot: rx, populate: true }
  - touch: { region: heap+36K, size: 4K, in: p0 }
  - touch: { region: heap+40K, size: 4K, in: p1 }
  - touch: { region: heap+44K, size: 4K, in: p3 }
  - touch: { region: heap+48K, size: 4K, in: tail }

  # A change of protection splits a mapping, and the kernel reports each piece that becomes executable again.
  - protect: { region: area+4K, size: 8K, prot: r }
  - protect: { region: area+8K, size: 4K, prot: rx }
  - touch: { region: heap+52K, size: 4K, in: p0 }
  - touch: { region: heap+56K, size: 4K, in: p2 }
  - touch: { region: heap+60K, size: 4K, in: p3 }

  # Anonymous code takes the place of a file's, and a file's then takes its place.
  - map: { name: generated, at: area+8K, size: 4K, code: true, symbols: { compiled: touch } }
  - touch: { region: heap+64K, size: 4K, in: generated }
  - map: { name: again, at: area+8K, size: 4K, file: old, offset: 4K, prot: rx, populate: true }
  - touch: { region: heap+68K, size: 4K, in: p2 }

expect:
  - printed: { by: lines, addr: heap }
    stride: { addr: 4K }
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
