about: When the kernel faults on a user address, the code is looked up in the kernel and the address in the process.
use: shared.yaml
requires: [kernel_events]

recorder: perf record --no-bpf-event -e page-faults/name=faults/ -c 1 -d -k monotonic -- <workload>
readers:
  lines: perf script -F comm,tid,misc,addr,ip,sym,symoff,dso
  top: perf report -n --sort comm,dso,symbol

workload:
  - map: { name: data, size: 3 pages, file: table, offset: 1 page, symbols: { by_user: 0, by_kernel: 1 page, in_child: 2 pages } }
  - store: data+8
  - syscall: { call: getcpu, args: [data+4112, 0, 0] }
  - fork: { name: child, steps: [syscall: { call: getcpu, args: [data+2 pages, 0, 0] }] }

expect:
  - printed: { by: lines, addr: data }
    all: { addr_file: table }
    sequence:
      - { misc: U, symbol: store, dso: workload, addr_symbol: by_user, addr_symbol_offset: 8 }
      - { misc: K, ip: kernel, addr_symbol: by_kernel, addr_symbol_offset: 16 }
      - { misc: K, ip: kernel, addr_symbol: in_child, addr_symbol_offset: 0, task: child }
  - { printed: lines, agrees: true }
  - { printed: top, agrees: true }
