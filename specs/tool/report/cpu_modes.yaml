about: The overhead of a row is split between the kernel and user mode, and kernel samples have the kernel's symbols.
requires: [kernel_events]

recorder: perf record --no-bpf-event -e minor-faults/name=faults/ -c 1 -g -p <main>
readers:
  modes: perf report -n --no-children -g none -s comm --show-cpu-utilization
  symbols: perf report -n --no-children -g none -s dso,sym
  callers: perf report -n -g none -s dso
  nested: >-
    sh -c '<perf> report --stdio -q --no-children -g none --hierarchy -s comm,sym --show-cpu-utilization'

workload:
  - map: { name: heap, size: 64 pages }
  - touch: { region: heap, size: 3 pages }
  - load: { region: heap+8 pages, times: 2, stride: 1 page }
  - thread:
      name: helper
      steps:
        - rename: helper
        - touch: { region: heap+16 pages, size: 2 pages }
        # The kernel takes one fault when it writes the result.
        - syscall: { call: uname, args: [heap+32 pages] }
        - syscall: { call: uname, args: [heap+33 pages] }
  - wait: helper
  - syscall: { call: uname, args: [heap+34 pages] }

expect:
  - printed: modes
    sequence:
      - { comm: main, overhead: 6000, overhead_us: 5000, overhead_sys: 1000 }
      - { comm: helper, overhead: 4000, overhead_us: 2000, overhead_sys: 2000 }
  - printed: symbols
    agrees: true
    sequence:
      - { cpumode: user, symbol: touch, samples: 5 }
      - { cpumode: kernel, samples: 3 }
      - { cpumode: user, symbol: load, samples: 2 }
  - printed: callers
    sequence: [{ dso: workload, children: 10000, overhead: 7000 }, { children: 3000, overhead: 3000 }]
  # In a hierarchy, each mode of a row is the sum of that mode in the rows below it.
  - printed: { by: nested, line: ["* main", "* helper"] }
    sequence: [line: "60.00% *10.00% *50.00% *main", line: "40.00% *20.00% *20.00% *helper"]
