about: perf script shows physical addresses, the offsets of code in its file, and changes of namespaces.
use: shared.yaml
requires: [sys_admin]
since: { perf: "6.5" }

recorder: >-
  perf record --no-bpf-event -e page-faults/name=faults/u -e minor-faults/name=minor/u -c 1 -d --phys-data --namespaces
  --data-page-size -- <workload>
readers:
  physical: perf script -F event,addr,phys_addr,data_page_size
  offsets: perf script -F event,addr,ip,sym,symoff,dsoff
  spaces: perf script -F comm,pid,tid --show-namespace-events

workload:
  - map: { name: data, file: table, offset: 2 pages, size: 1 page }
  - map: { <<: $code, name: text, file: lib, offset: 3 pages, linked_at: 16 pages, symbols: { code: { at: 0, size: 1 page } } }
  - store: { region: data+24, in: text }
  - unshare: { namespaces: [uts] }

expect:
  - { printed: physical, agrees: true }
  - { printed: { by: physical, event: minor, addr: data }, is: { phys_addr: "> 0", data_page_size: 1 page } }
  - printed: { by: offsets, event: faults, addr: data }
    is: { symbol: code, dso: lib, dso_offset: symbol_offset + 3 pages, line: "*/table+0x2018)*" }
  - { records: NAMESPACES, name: changes }
  - printed: { by: spaces, type: NAMESPACES }
    count: changes.count
    last: { task: main, details: "*nr_namespaces: *" }
