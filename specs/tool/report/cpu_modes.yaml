about: The overhead of a row is split between the kernel and user mode, and kernel samples have the kernel's symbols.
requires: [kernel_events]

recorder: perf record --no-bpf-event -e minor-faults/name=faults/ -c 1 -g -p <main>
readers:
  modes: perf report -n --no-children -g none -s comm --show-cpu-utilization
  symbols: perf report -n --no-children -g none -s dso,sym
  callers: perf report -n -g none -s dso

workload:
  - map: { name: heap, size: 256K }
  - touch: { region: heap, size: 20K }
  - thread:
      name: helper
      steps:
        - rename: helper
        - touch: { region: heap+64K, size: 8K }
        # The kernel takes one fault when it writes the result.
        - syscall: { call: uname, args: [heap+128K] }
        - syscall: { call: uname, args: [heap+132K] }
  - wait: helper
  - syscall: { call: uname, args: [heap+136K] }

expect:
  - printed: modes
    sequence:
      - { comm: main, overhead: 6000, overhead_us: 5000, overhead_sys: 1000 }
      - { comm: helper, overhead: 4000, overhead_us: 2000, overhead_sys: 2000 }
  - printed: symbols
    agrees: true
    sequence: [{ cpumode: user, symbol: touch, samples: 7 }, { cpumode: kernel, samples: 3 }]
  - printed: callers
    sequence: [{ dso: workload, children: 10000, overhead: 7000 }, { children: 3000, overhead: 3000 }]
