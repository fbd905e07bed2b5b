about: Each file of --switch-output has the samples of its own stretch, and the names and maps from before it.
use: shared.yaml

recorder:
  run: >-
    perf record --no-bpf-event -e minor-faults/name=faults/u -c 1 -d -e faults/name=other/u
    --switch-output --switch-max-files 3 -- <workload>
  output: perf.data.*
  nth: 2
readers:
  lines: perf script -F comm,tid,time,event,addr,ip,sym,dso --ns
  top: perf report -n --sort comm,dso,symbol
  other_files: sh -c 'ls perf.data.* | xargs -I FILE sh -c "<perf> script -i FILE -F ip,sym | grep fill | wc -l"'

# The files are named after the time in hundredths of a second, hence the sleeps. The first of the four is removed.
workload:
  - map: { name: heap, size: 14 pages }
  - map: $text
  - rename: early
  - touch: { region: heap, size: 2 pages, in: text }
  - mark: { name: one, signal: SIGUSR2 }
  - touch: { region: heap+2 pages, size: 3 pages, in: text }
  - sleep: 11ms
  - mark: { name: two, signal: SIGUSR2 }
  - touch: { region: heap+5 pages, size: 3 pages, in: text }
  - rename: later
  - touch: { region: heap+8 pages, size: 1 page, in: text }
  - sleep: 11ms
  - mark: { name: three, signal: SIGUSR2 }
  - touch: { region: heap+9 pages, in: text }
  - sleep: 11ms

expect:
  - samples: { addr: heap }
    each: event
    groups: 2
    count: 4
    first: { addr: heap+5 pages }
    stride: { addr: 1 page }
  - records: { type: MMAP2, addr: [heap, text] }
    count: 2
    all: { from_perf: true, pid: main }
  - printed: { by: lines, event: other, addr: heap }
    sequence: [{ comm: early, times: 3 }, { comm: later }]
    all: { symbol: fill, dso: lib }
  - printed: lines
    agrees: true
  - printed: top
    agrees: true
  - printed: other_files
    sequence: [line: "6", line: "10"]
