about: With --synth task, perf names existing threads but leaves out existing mappings, and a signal ends it cleanly.
use: shared.yaml

setup:
  - map: { name: heap, size: 5 pages }
  - map: $text
  - rename: old

recorder:
  run: perf record --no-bpf-event -e minor-faults/name=faults/u -c 1 -d -B --synth task -p <main>
  ends: SIGTERM
readers:
  lines: perf script -F comm,tid,addr,ip,sym,dso
  ids: sh -c '<perf> report --header-only'

workload:
  - map: { name: later, file: plugin, offset: 1 page, size: 1 page, code: true, populate: true, symbols: { refill: touch } }
  - touch: { region: heap, size: 1 page, in: text }
  - touch: { region: heap+1 page, size: 2 pages, in: later }
  - mark: { name: stop, signal: SIGTERM }
  - touch: heap

expect:
  - records: { type: MMAP2, cpumode: user }
    is: { addr: later+0 }
  - printed: lines
    sequence: [{ symbol: "[unknown]", dso: "[unknown]" }, { symbol: refill, dso: plugin, times: 2 }]
    all: { comm: old }
  - printed: { by: ids, line: "*missing features:*" }
    is: { line: "* BUILD_ID *" }
