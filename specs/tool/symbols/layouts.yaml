about: Symbols are found wherever a file is linked and mapped, in each of its segments and in both of its tables.
use: shared.yaml

recorder: perf record --no-bpf-event -e page-faults/name=faults/u -c 1 -d -- <workload>
readers:
  lines: $lines
  top: $top
  names: perf report -n --sort symbol

workload:
  - map: { name: heap, size: 14 pages }
  - map: { <<: $code, name: plain, file: plain_file, symbols: { in_plain: touch } }
  - map: { <<: $code, name: twin, file: twin_file, symbols: { in_twin: touch } }
  - map: { <<: $code, name: shifted, file: shifted_file, linked_at: 2 pages, symbols: { in_shifted: touch } }
  - map: { <<: $code, name: lowered, file: lowered_file, offset: 5 pages, linked_at: 1 page, symbols: { in_lowered: touch } }
  - map: { <<: $code, name: prelinked, file: far_file, linked_at: 0x3400001000, symbols: { in_prelinked: touch } }
  - map: { <<: $code, name: fixed, file: program, linked_at: region, symbols: { in_fixed: touch } }
  - map: { name: fixed_data, file: program, offset: 2 pages, size: 1 page, linked_at: region, symbols: { fixed_variable: 64 } }
  - map: { <<: $code, name: hot, file: parts, offset: 1 page, linked_at: 0x11000, symbols: { in_hot: touch } }
  - map: { <<: $code, name: cold, file: parts, offset: 2 pages, linked_at: 0x12000, symbols: { in_cold: touch } }
  - map: { <<: $code, name: apart, file: parts, offset: 3 pages, linked_at: 0x40000, symbols: { in_apart: touch } }
  - map: { name: variables, file: parts, offset: 4 pages, size: 1 page, linked_at: 0x41000, symbols: { variable: 0 } }
  - map: { <<: $code, name: stripped, file: stripped_file, symbols: { exported: { at: touch, dynamic: true } } }
  - map:
      <<: $code
      name: both
      file: both_file
      symbols: { only_dynamic: { at: touch, dynamic: true }, only_static: { at: store, binding: local } }
  - map: { <<: $code, name: bare, file: no_elf, offset: 0 }

  - touch: { region: heap, size: 1 page, in: plain }
  - touch: { region: heap+1 page, size: 2 pages, in: twin }
  - touch: { region: heap+3 pages, size: 1 page, in: shifted }
  - touch: { region: heap+4 pages, size: 1 page, in: lowered }
  - touch: { region: heap+5 pages, size: 1 page, in: prelinked }
  - touch: { region: heap+6 pages, size: 1 page, in: fixed }
  - touch: { region: heap+7 pages, size: 1 page, in: hot }
  - touch: { region: heap+8 pages, size: 1 page, in: cold }
  - touch: { region: heap+9 pages, size: 1 page, in: apart }
  - touch: { region: heap+10 pages, size: 1 page, in: stripped }
  - touch: { region: heap+11 pages, size: 1 page, in: both }
  - store: { region: heap+12 pages, in: both }
  - touch: { region: heap+13 pages, size: 1 page, in: bare }
  - store: fixed_data+70
  - store: variables

expect:
  - printed: { by: lines, addr: heap }
    sequence:
      - { symbol: in_plain, dso: plain_file }
      - { symbol: in_twin, dso: twin_file, times: 2 }
      - { symbol: in_shifted, dso: shifted_file }
      - { symbol: in_lowered, dso: lowered_file }
      - { symbol: in_prelinked, dso: far_file }
      - { symbol: in_fixed, dso: program }
      - { symbol: in_hot, dso: parts }
      - { symbol: in_cold, dso: parts }
      - { symbol: in_apart, dso: parts }
      - { symbol: exported, dso: stripped_file }
      - { symbol: only_dynamic, dso: both_file }
      - { symbol: only_static, dso: both_file }
      - { symbol: "[unknown]", dso: no_elf }
  - printed: { by: lines, addr: [fixed_data, variables] }
    sequence:
      - { addr_symbol: fixed_variable, addr_symbol_offset: 6 }
      - { addr_symbol: variable, addr_symbol_offset: 0 }
  - { printed: lines, agrees: true }
  - { printed: top, agrees: true }
  # Functions at the same offset in different files do not share a row.
  - { printed: { by: names, symbol: "in_*" }, count: 9, distinct: symbol, first: { symbol: in_twin, samples: 2 } }
