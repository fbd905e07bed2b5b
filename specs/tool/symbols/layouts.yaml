about: Symbols are found wherever a file is linked and mapped, in each of its segments and in both of its tables.
use: shared.yaml

recorder: perf record --no-bpf-event -e page-faults/name=faults/u -c 1 -d -- <workload>
readers:
  lines: $lines
  top: $top
  names: perf report -n --sort symbol

workload:
  - map: { name: heap, size: 56K }
  - map: { <<: $code, name: plain, file: plain_file, symbols: { in_plain: touch } }
  - map: { <<: $code, name: twin, file: twin_file, symbols: { in_twin: touch } }
  - map: { <<: $code, name: shifted, file: shifted_file, linked_at: 8K, symbols: { in_shifted: touch } }
  - map: { <<: $code, name: lowered, file: lowered_file, offset: 20K, linked_at: 4K, symbols: { in_lowered: touch } }
  - map: { <<: $code, name: prelinked, file: far_file, linked_at: 0x3400001000, symbols: { in_prelinked: touch } }
  - map: { <<: $code, name: fixed, file: program, linked_at: region, symbols: { in_fixed: touch } }
  - map: { name: fixed_data, file: program, offset: 8K, size: 4K, linked_at: region, symbols: { fixed_variable: 64 } }
  - map: { <<: $code, name: hot, file: parts, offset: 4K, linked_at: 0x11000, symbols: { in_hot: touch } }
  - map: { <<: $code, name: cold, file: parts, offset: 8K, linked_at: 0x12000, symbols: { in_cold: touch } }
  - map: { <<: $code, name: apart, file: parts, offset: 12K, linked_at: 0x40000, symbols: { in_apart: touch } }
  - map: { name: variables, file: parts, offset: 16K, size: 4K, linked_at: 0x41000, symbols: { variable: 0 } }
  - map: { <<: $code, name: stripped, file: stripped_file, symbols: { exported: { at: touch, dynamic: true } } }
  - map:
      <<: $code
      name: both
      file: both_file
      symbols: { only_dynamic: { at: touch, dynamic: true }, only_static: { at: store, binding: local } }
  - map: { <<: $code, name: bare, file: no_elf, offset: 0 }

  - touch: { region: heap, size: 4K, in: plain }
  - touch: { region: heap+4K, size: 8K, in: twin }
  - touch: { region: heap+12K, size: 4K, in: shifted }
  - touch: { region: heap+16K, size: 4K, in: lowered }
  - touch: { region: heap+20K, size: 4K, in: prelinked }
  - touch: { region: heap+24K, size: 4K, in: fixed }
  - touch: { region: heap+28K, size: 4K, in: hot }
  - touch: { region: heap+32K, size: 4K, in: cold }
  - touch: { region: heap+36K, size: 4K, in: apart }
  - touch: { region: heap+40K, size: 4K, in: stripped }
  - touch: { region: heap+44K, size: 4K, in: both }
  - store: { region: heap+48K, in: both }
  - touch: { region: heap+52K, size: 4K, in: bare }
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
