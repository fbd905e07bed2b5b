about: A symbol holds the addresses from its first byte to its last, and one without a size reaches to the next symbol.
use: shared.yaml

recorder: perf record --no-bpf-event -e page-faults/name=faults/u -c 1 -d -- <workload>
readers:
  lines: $lines
  top: $top
  data: perf report -n --mem-mode --sort symbol_daddr,dso_daddr

# Only the first access to a page faults, so each probe has a page of its own.
workload:
  - map:
      name: data
      file: table
      offset: 1 page
      size: 12 pages
      symbols:
        # The table is not in the order of the addresses.
        unsized_last: { at: 45100, size: 0 }
        starts_late: { at: 100, size: 8 }
        first_byte: { at: 4196, size: 8 }
        last_byte: { at: 8292, size: 8 }
        ends_early: { at: 12388, size: 8 }
        unsized: { at: 24676, size: 0 }
        lower: { at: 16484, size: 4096 }
        upper: { at: 20580, size: 8 }
        after_unsized: { at: 32868, size: 8 }
        before_gap: { at: 33000, size: 4000 }
        after_gap: { at: 45000, size: 8 }
  - store: data+99
  - store: data+4196
  - store: data+8299
  - store: data+12396
  - store: data+20479
  - store: data+20580
  - store: data+24676
  - store: data+32767
  - store: data+32867
  - store: data+37000
  - store: data+44000
  - store: data+45200

  - map: { name: heap, size: 4 pages }
  - map:
      <<: $code
      name: text
      file: lib
      symbols:
        too_short: { at: touch, size: 1 }
        label: { at: load, size: 0 }
        sized: alpha
  - touch: { region: heap, size: 1 page, in: text }
  - load: { region: heap+1 page, in: text }
  - store: { region: heap+2 pages, in: text }

expect:
  - printed: { by: lines, addr: data }
    all: { addr_file: table }
    sequence:
      - { addr_symbol: "[unknown]" }
      - { addr_symbol: first_byte, addr_symbol_offset: 0 }
      - { addr_symbol: last_byte, addr_symbol_offset: 7 }
      - { addr_symbol: "[unknown]" }
      - { addr_symbol: lower, addr_symbol_offset: 3995 }
      - { addr_symbol: upper, addr_symbol_offset: 0 }
      - { addr_symbol: unsized, addr_symbol_offset: 0 }
      - { addr_symbol: unsized, addr_symbol_offset: 8091 }
      - { addr_symbol: unsized, addr_symbol_offset: 8191 }
      - { addr_symbol: "[unknown]", times: 2 }
      - { addr_symbol: unsized_last, addr_symbol_offset: 100 }
  - printed: { by: lines, addr: heap }
    all: { dso: lib }
    sequence:
      - { symbol: "[unknown]" }
      - { symbol: label, symbol_offset: "< 128" }
      - { symbol: label, symbol_offset: 128..255 }
  - printed: { by: top, dso: lib }
    sequence: [{ symbol: label, samples: 2 }, { symbol: "[unknown]", samples: 1 }]
  - { printed: { by: data, addr_file: table, addr_symbol: "[unknown]" }, count: 4 }
  - { printed: { by: data, addr_symbol: unsized }, count: 3 }
  - { printed: { by: data, addr_symbol: [first_byte, last_byte, lower, upper, unsized_last] }, count: 5 }
