about: With -z, a burst that needs several compressed records is read back whole.

recorder: >-
  perf record --no-bpf-event -e minor-faults/name=faults/u -c 1 -d -z -m 2M --mmap-flush 4K --per-thread -T
  -- <workload>
readers:
  lines: perf script -F tid,time,addr --ns
  top: perf report -n --sort symbol
  stats: perf report --stats

# perf is stopped during the burst, so it compresses all of it at once. The last samples are less than --mmap-flush.
workload:
  - map: { name: heap, size: 256 pages }
  - mark: { name: stop, signal: SIGSTOP }
  - repeat: { times: 100, steps: [touch: heap, advise: { region: heap, advice: dontneed }] }
  - mark: { name: go, signal: SIGCONT }
  - touch: { region: heap, size: 3 pages }

expect:
  - samples: { addr: heap }
    count: 25603
  - printed: lines
    agrees: true
  - printed: { by: top, symbol: touch }
    is: { samples: 25603 }
  - printed: { by: stats, line: "*COMPRESSED*" }
    is: { records: ">= 2" }
