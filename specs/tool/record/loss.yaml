about: When perf falls behind, each fault is either sampled or reported as lost, for the event that lost it.
requires: ["linux:6.0"]

setup:
  - migrate: 0
  - map: { name: heap, size: 210 pages }

recorder: >-
  perf record --no-bpf-event -e minor-faults/name=faults/u -c 1 -d
  -e major-faults/name=quiet/u,faults/name=half,period=2/u -m 1 -p <main>
readers:
  lines: perf script -F tid,event,addr --show-lost-events
  top: perf report -n --sort symbol
  stats: perf report --stats

workload:
  - mark: { name: stop, signal: SIGSTOP }
  - touch: { region: heap, size: 200 pages }
  - mark: { name: go, signal: SIGCONT }
  - touch: heap+200 pages

expect:
  # 73 samples of 56 bytes fit in the ring, and 15 more are taken after it has been emptied.
  - samples: {}
    count: 88
  - samples: faults
    name: kept
    first: { addr: heap+0 }
    last: { addr: heap+209 pages }
  - samples: half
    name: halves
  - records: LOST
    is: { lost: 227 }
  - printed: { by: lines, type: LOST }
    is: { lost: 227 }
  - printed: { by: lines, type: SAMPLE }
    agrees: true
  - printed: { by: stats, type: LOST_SAMPLES, event: present }
    sequence: [{ event: faults, records: 210 - kept.count }, { event: half, records: 105 - halves.count }]
  - printed: top
    agrees: true
    all: { lost: 227 }
