about: A kernel address gets its name from kallsyms.
requires: [kernel_events, root]

# A task leaves its CPU in the scheduler, whose functions differ between kernels.
recorder: perf record --no-bpf-event -e context-switches/name=switches/k -c 1 -g -- <workload>
readers:
  lines: perf script -F tid,misc,ip,sym,symoff,dso -G
  chains: perf script -F tid,ip,sym,dso
  given: perf script -F tid,misc,ip,sym,symoff,dso -G --kallsyms /proc/kallsyms
  top: perf report -n --sort dso,symbol -g none --no-children

workload:
  - repeat: { times: 3, steps: [sleep: { for: 1ms }] }

expect:
  - samples: switches
    name: own
    all: { symbol: "*sched*" }
  - printed: { by: [lines, given], ip: own.first.ip }
    each: by
    groups: 2
    all: { misc: K, symbol: "*sched*", symbol_offset: own.first.symbol_offset, dso: "[kernel.kallsyms]" }
  - { printed: lines, agrees: true }
  - printed: { by: chains, callchain_symbols: { contains: "*nanosleep*" } }
    count: ">= 3"
    all: { callchain_dsos: { contains: workload } }
  - printed: top
    all: { symbol: "*sched*", cpumode: kernel, dso: "[kernel.kallsyms]" }
    sum: { samples: own.count }
