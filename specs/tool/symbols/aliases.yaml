about: Of several symbols at one address, perf shows the one that a programmer is most likely to know.
use: shared.yaml

recorder: perf record --no-bpf-event -e page-faults/name=faults/u -c 1 -d -- <workload>
readers: { lines: $lines, top: $top }

# Each rule has two pages. The winner is listed first for one of them, and last for the other. It would lose by every
# later rule.
workload:
  - map:
      name: data
      file: table
      offset: 4K
      size: 52K
      symbols:
        # A symbol that is not weak wins, even if it is local.
        _l0: { at: 0, binding: local }
        weak_alias0: { at: 0, binding: weak }
        weak_alias1: { at: 4K, binding: weak }
        _l1: { at: 4K, binding: local }
        _g2: 8K
        weak_alias2: { at: 8K, binding: weak }
        weak_alias3: { at: 12K, binding: weak }
        _g3: 12K
        # A global symbol wins over a local one.
        _g4: 16K
        local_alias4: { at: 16K, binding: local }
        local_alias5: { at: 20K, binding: local }
        _g5: 20K
        # Then the name with fewer underscores at its start wins.
        u6: 24K
        _underscored6: 24K
        _underscored7: 28K
        u7: 28K
        _v8: 32K
        __underscored8: 32K
        __underscored9: 36K
        _v9: 36K
        # Then the longer name wins.
        longer10: 40K
        s10: 40K
        s11: 44K
        longer11: 44K
        # A symbol with a size wins over a label that is listed before it.
        label_without_size: { at: 48K, size: 0 }
        _sized: 48K
  - touch: data

  - map: { name: heap, size: 4K }
  - map:
      <<: $code
      name: text
      file: lib
      symbols:
        __libc_write: touch
        write_local: { at: touch, binding: local }
        write: touch
        write_weakly: { at: touch, binding: weak }
        wr: touch
  - touch: { region: heap, in: text }

expect:
  - printed: { by: lines, addr: data }
    sequence:
      - { addr_symbol: _l0 }
      - { addr_symbol: _l1 }
      - { addr_symbol: _g2 }
      - { addr_symbol: _g3 }
      - { addr_symbol: _g4 }
      - { addr_symbol: _g5 }
      - { addr_symbol: u6 }
      - { addr_symbol: u7 }
      - { addr_symbol: _v8 }
      - { addr_symbol: _v9 }
      - { addr_symbol: longer10 }
      - { addr_symbol: longer11 }
      - { addr_symbol: _sized }
  - { printed: { by: lines, addr: heap }, is: { symbol: write } }
  - { printed: { by: top, dso: lib }, is: { symbol: write, samples: 1 } }
