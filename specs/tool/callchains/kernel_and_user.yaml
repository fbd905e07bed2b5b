about: A callchain that starts in the kernel has each half looked up in its own address space, in either direction.
requires: [kernel_events, root]

# On AArch64 a term takes the place of -g, which would bring in the bug of callchains/leaf_caller.yaml.
per_arch:
  x86_64: { option: -g, term: "", entry: do_syscall_64, entries: "*syscall_64*" }
  aarch64: { option: "", term: ",call-graph=fp", entry: do_el0_svc, entries: "*el0_svc*" }

known_bug:
  bug: perf-report-kernel-callers-marked-user
  expect:
    - { printed: { by: totals, symbol: $arch.entries, overhead: 0 }, all: { cpumode: user } }

recorder: perf record --no-bpf-event -e page-faults/name=faults${arch.term}/ -c 1 -d ${arch.option} -- <workload>
readers:
  lines: perf script -F addr,ip,sym,dso
  callees: perf report -n --no-children --sort symbol -g folded,0,callee,count
  callers: perf report -n --no-children --sort symbol -g folded,0,caller,count
  totals: perf report --children --sort dso,symbol -g none

workload:
  - map: { name: heap, size: 2 pages }
  - syscall: { call: getcpu, args: [heap, 0, 0], depth: 2 }
  - syscall: { call: getcpu, args: [heap+1 page, 0, 0], depth: 2 }

expect:
  - printed: { by: lines, addr: heap }
    count: 2
    all:
      callchain_symbols: { all_of: [{ contains: $arch.entry }, { ends_with: [syscall, frame2, frame1, enter] }] }
      callchain_dsos:
        all_of:
          - starts_with: ["[kernel.kallsyms]"]
          - ends_with: ["[kernel.kallsyms]", workload, workload, workload, workload]
  - printed: { by: callees, folded: true, callchain_symbols: { contains: frame2 } }
    is:
      samples: 2
      callchain_symbols: { all_of: [{ contains: $arch.entry }, { ends_with: [syscall, frame2, frame1, enter] }] }
  - printed: { by: callers, folded: true, callchain_symbols: { contains: frame2 } }
    is:
      samples: 2
      callchain_symbols: { all_of: [{ contains: $arch.entry }, { starts_with: [enter, frame1, frame2, syscall] }] }
  - printed: { by: totals, symbol: [frame1, frame2] }
    count: 2
    all: { dso: workload, cpumode: user, overhead: 0, children: "> 0" }
  - printed: { by: totals, symbol: $arch.entry }
    is: { dso: "[kernel.kallsyms]", children: "> 0" }
  - { printed: { by: totals, symbol: $arch.entries, overhead: 0 }, all: { cpumode: kernel } }
