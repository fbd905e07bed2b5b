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
      offset: 1 page
      size: 13 pages
      symbols:
        # A symbol that is not weak wins, even if it is local.
        _l0: { at: 0, binding: local }
        weak_alias0: { at: 0, binding: weak }
        weak_alias1: { at: 1 page, binding: weak }
        _l1: { at: 1 page, binding: local }
        _g2: 2 pages
        weak_alias2: { at: 2 pages, binding: weak }
        weak_alias3: { at: 3 pages, binding: weak }
        _g3: 3 pages
        # A global symbol wins over a local one.
        _g4: 4 pages
        local_alias4: { at: 4 pages, binding: local }
        local_alias5: { at: 5 pages, binding: local }
        _g5: 5 pages
        # Then the name with fewer underscores at its start wins.
        u6: 6 pages
        _underscored6: 6 pages
        _underscored7: 7 pages
        u7: 7 pages
        _v8: 8 pages
        __underscored8: 8 pages
        __underscored9: 9 pages
        _v9: 9 pages
        # Then the longer name wins.
        longer10: 10 pages
        s10: 10 pages
        s11: 11 pages
        longer11: 11 pages
        # A symbol with a size wins over a label that is listed before it.
        label_without_size: { at: 12 pages, size: 0 }
        _sized: 12 pages
  - touch: data

  - map: { name: heap, size: 1 page }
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
