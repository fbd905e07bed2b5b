about: -F replaces, adds or removes fields, for all events or for one type, and refuses what it cannot print.
requires: [breakpoints]

recorder: >-
  perf record --no-bpf-event -e page-faults/name=faults/u -e mem:<heap+8>:w:u -c 1 -d -- <workload>
# Where the types of event differ in their columns, a shell keeps perfspec from parsing the lines.
readers:
  usual: perf script
  added: perf script -F +pid,+addr
  removed: perf script -F -period,-time,-dso
  changed: perf script -F -comm,+addr -F -symoff
  overridden: perf script -F comm,time -F tid,addr
  by_type: sh -c '<perf> script -F sw:addr -F break:comm,period'
  one_type: sh -c '<perf> script -F comm,period -F sw:addr'
  type_changed: sh -c '<perf> script -F comm,period,event -F sw:-period,+addr'
  type_hidden: "sh -c '<perf> script -F comm,period -F sw:'"
  dump: sh -c '<perf> script -F event,addr --per-event-dump'
  dumped_faults: cat perf.data.faults.dump
  dumped_stores: sh -c 'cat perf.data.mem*.dump'
  not_sampled: { run: "perf script -F tid,cpu", ends: [234, 255] }
  no_weight: { run: "perf script -F tid,weight", ends: [234, 255] }
  no_registers: { run: "perf script -F tid,uregs", ends: [234, 255] }
  no_symbol: { run: "perf script -F ip,symoff", ends: [234, 255] }
  mixed: { run: "perf script -F comm,+addr", ends: 129 }
  unknown: { run: "perf script -F colour", ends: 129 }
  not_for_type: { run: "perf script -F sw:trace", ends: 129 }

workload:
  - map: { name: heap, size: 2 pages }
  - store: { region: heap+8, times: 3 }
  - touch: heap+1 page

expect:
  - printed: usual
    all: { comm: main, time: present, period: 1, cpu: absent, addr: absent, symbol_offset: present, dso: workload }
    agrees: true
  - { printed: added, all: { task: main, time: present, period: 1, addr: present }, agrees: true }
  - { printed: removed, all: { time: absent, period: absent }, none: { line: "*(*" }, agrees: true }
  - { printed: changed, all: { addr: present }, none: { line: "*+0x*" }, agrees: true }
  - { printed: overridden, agrees: true }
  - messages: { by: overridden, line: "Overriding previous field request*" }
  # perf looks up a data address only for page faults.
  - { printed: { by: added, event: faults, addr: heap }, count: 2, all: { addr_file: //anon } }
  - { printed: { by: added, event: "mem*" }, count: 3, all: { addr: heap+8, addr_file: absent, symbol: store } }
  - { samples: faults, name: sampled }
  - { printed: { by: [by_type, one_type], line: "main * 1" }, each: by, groups: 2, count: 3 }
  - { printed: { by: [by_type, one_type], line: { not: "* *" } }, each: by, groups: 2, count: sampled.count }
  - { printed: { by: type_changed, line: "main * 1 mem*:" }, count: 3 }
  - { printed: { by: type_changed, line: "main *faults: *" }, count: sampled.count }
  - { printed: { by: type_changed, line: "* 1 *" }, count: 3 }
  - { printed: type_hidden, count: 3, all: { line: "main * 1" } }
  - { printed: dumped_faults, count: sampled.count, all: { line: "faults: *" } }
  - { printed: dumped_stores, count: 3, all: { line: "mem*: *008" } }
  - messages: { by: not_sampled, line: "*Cannot print 'cpu' field*" }
  - messages: { by: no_weight, line: "*Cannot print 'weight' field*" }
  - messages: { by: no_registers, line: "*Cannot print 'uregs' field*" }
  - messages: { by: no_symbol, line: "*offsets requested*" }
  - messages: { by: mixed, line: "Cannot mix*" }
  - messages: { by: unknown, line: "Invalid field*" }
  - messages: { by: not_for_type, line: "'trace' not valid for software events*" }
