about: When a leader samples for its group, each member that has moved is shown with its increase as the period.
requires: [two_cpus]

# The group is opened once for each CPU, and each copy has counts of its own.
recorder: >-
  perf record --no-bpf-event -d -k monotonic -c 3 -p <main> -e
  '{page-faults/name=faults/u,alignment-faults/name=never/u,minor-faults/name=minor/u,task-clock/name=clock/u}:S'
readers:
  lines: perf script -F tid,period,event,addr,ip,sym
  top: perf report -n --show-total-period --no-group --sort symbol

setup:
  - map: { name: heap, size: 12 pages }
  - migrate: 0

workload:
  - touch: { region: heap, size: 6 pages }
  - migrate: 1
  - store: { region: heap+6 pages, times: 3, stride: 1 page }
  - migrate: 0
  - load: { region: heap+9 pages, times: 3, stride: 1 page }

expect:
  # The kernel counts a minor fault only after the leader has sampled that fault.
  - printed: { by: lines, event: [faults, minor] }
    sequence:
      - { event: faults, period: 3, addr: heap+2 pages, symbol: touch }
      - { event: minor, period: 2, addr: heap+2 pages, symbol: touch }
      - { event: faults, period: 3, addr: heap+5 pages }
      - { event: minor, period: 3, addr: heap+5 pages }
      - { event: faults, period: 3, addr: heap+8 pages, symbol: store }
      - { event: minor, period: 2, addr: heap+8 pages, symbol: store }
      - { event: faults, period: 3, addr: heap+11 pages, symbol: load }
      - { event: minor, period: 3, addr: heap+11 pages, symbol: load }
  - { printed: { by: lines, event: never }, count: 0 }
  - { printed: lines, agrees: true }
  - { printed: { by: top, event: minor, symbol: touch }, is: { samples: 2, period: 5 } }
