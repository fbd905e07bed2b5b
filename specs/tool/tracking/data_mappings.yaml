about: A data address leads to the mapping that holds it, up to its last byte, whatever kind of memory that is.
use: shared.yaml

recorder: perf record --no-bpf-event -e page-faults/name=faults/u -c 1 -d -k monotonic -- <workload>
readers:
  lines: $lines
  data: perf report -n --mem-mode --sort symbol_daddr,dso_daddr

workload:
  - map: { name: private, size: 1 page }
  - map: { name: shared, size: 1 page, shared: true }
  - map: { name: plain, size: 1 page, file: no_elf }
  - map: { name: pair, size: 2 pages }
  - map: { name: lower, at: pair, size: 1 page, file: low, offset: 1 page, symbols: { ending: { at: 4095, size: 1 } } }
  - map: { name: upper, at: pair+1 page, size: 1 page, file: high, offset: 1 page, symbols: { starting: { at: 0, size: 1 } } }
  - map: { name: guarded, size: 3 pages, file: table, offset: 1 page, prot: r, symbols: { t0: 0, t1: 1 page, t2: 2 pages } }
  - map: { name: moving, size: 1 page, file: mover, offset: 1 page, symbols: { moved_away: 0 } }
  - touch: private
  - touch: shared
  - touch: plain
  - store: lower+4095
  - store: upper
  - protect: { region: guarded+1 page, size: 1 page, prot: rw }
  - store: guarded+1 page
  - protect: { region: guarded, prot: rw }
  - store: guarded
  - store: guarded+2 pages
  # The kernel reports a moved mapping only once its protection changes.
  - remap: { region: moving, to: moved }
  - protect: { region: moved, prot: rwx }
  - store: moved+5

expect:
  - printed: { by: lines, addr: [private, shared, plain, pair, guarded, moved] }
    all: { dso: workload }
    sequence:
      - { addr: private, addr_symbol: "[unknown]", addr_file: //anon }
      - { addr: shared, addr_symbol: "[unknown]", addr_file: "/dev/zero*" }
      - { addr: plain, addr_symbol: "[unknown]", addr_file: no_elf }
      - { addr_symbol: ending, addr_symbol_offset: 0, addr_file: low }
      - { addr_symbol: starting, addr_symbol_offset: 0, addr_file: high }
      - { addr_symbol: t1, addr_file: table }
      - { addr_symbol: t0, addr_file: table }
      - { addr_symbol: t2, addr_file: table }
      - { addr_symbol: moved_away, addr_symbol_offset: 5, addr_file: mover }
  - { printed: lines, agrees: true }
  - { printed: { by: data, addr_file: low }, is: { addr_symbol: ending, samples: 1 } }
  - { printed: { by: data, addr_file: high }, is: { addr_symbol: starting, samples: 1 } }
  - { printed: { by: data, addr_file: mover }, is: { addr_symbol: moved_away, samples: 1 } }
  - printed: { by: data, addr_file: table }
    count: 3
    all: { addr_symbol: [t0, t1, t2], samples: 1 }
    distinct: addr_symbol
