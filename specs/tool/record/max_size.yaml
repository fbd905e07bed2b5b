about: With --max-size, perf stops once it has written that much, and --tail-synthesize then adds the final names.

setup:
  - migrate: 0
  - map: { name: heap, size: 1000 pages }

recorder:
  run: >-
    perf record --no-bpf-event -e minor-faults/name=faults/u -c 1 -d -m 8 --max-size 30K --tail-synthesize
    --affinity=cpu -p <main>
  ends: 0
readers:
  lines: perf script -F tid,time,addr --ns

# A sample has 48 bytes, so each burst wakes perf, and the second passes the limit.
workload:
  - rename: final
  - mark: { name: stop1, signal: SIGSTOP }
  - touch: { region: heap, size: 350 pages }
  - mark: { name: go1, signal: SIGCONT }
  - mark: { name: stop2, signal: SIGSTOP }
  - touch: { region: heap+350 pages, size: 350 pages }
  - mark: { name: go2, signal: SIGCONT }
  - touch: heap+700 pages

expect:
  - samples: faults
    count: 700
    stride: { addr: 1 page }
  - records: { type: COMM, from_perf: true }
    is: { comm: final }
  - records: { type: MMAP2, addr: heap }
    is: { from_perf: true, len: 1000 pages }
  - printed: lines
    agrees: true
  - messages: { by: recorder, line: "*size limit reached*" }
