about: Records without timestamps are delivered in the order of the file, each with the name and mappings of that point.
use: shared.yaml

recorder: perf record --no-bpf-event -e page-faults/name=faults/u -c 1 --per-thread --no-timestamp -- <workload>
readers:
  lines: perf script
  top: perf report -n --sort comm,dso,symbol

workload:
  - map: { name: heap, size: 5 pages }
  - map: { <<: $code, name: text, file: first, symbols: { step1: touch } }
  - touch: { region: heap, size: 2 pages, in: text }
  - rename: next
  - map: { <<: $code, name: text2, at: text, file: second, symbols: { step2: touch } }
  - touch: { region: heap+2 pages, in: text2 }

expect:
  - printed: { by: lines, ip: text }
    all: { time: absent }
    sequence: [{ comm: main, symbol: step1, times: 2 }, { comm: next, symbol: step2, times: 3 }]
  - { printed: lines, agrees: true }
  - { printed: top, agrees: true }
