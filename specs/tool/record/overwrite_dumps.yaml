about: Each dump of an overwrite ring has the newest whole samples since the dump before it, and names their code.
use: shared.yaml

recorder:
  run: perf record --no-bpf-event -e minor-faults/name=faults/u -c 1 -d --overwrite --switch-output -m 1 -- <workload>
  output: perf.data.*
  nth: 3
readers:
  lines: perf script -F comm,tid,time,addr,ip,sym,dso --ns
  top: perf report -n --sort comm,dso,symbol
  other_files: sh -c 'ls perf.data.* | xargs -I FILE sh -c "<perf> script -i FILE -F ip,sym | grep fill | wc -l"'

# The files are named after the time in hundredths of a second, hence the sleeps.
setup:
  - migrate: 0
workload:
  - map: { name: heap, size: 512 pages }
  - map: $text
  - rename: first
  - touch: { region: heap, size: 200 pages, in: text }
  - mark: { name: one, signal: SIGUSR2 }
  - rename: second
  - touch: { region: heap+200 pages, size: 10 pages, in: text }
  - sleep: 11ms
  - mark: { name: two, signal: SIGUSR2 }
  - touch: { region: heap+210 pages, in: text }
  - sleep: 11ms
  - mark: { name: three, signal: SIGUSR2 }
  - sleep: 11ms

expect:
  # A sample has 48 bytes, so 85 fit in the ring. It wraps before the first and third dumps.
  - samples: { addr: heap }
    count: 85
    first: { addr: heap+427 pages }
    stride: { addr: 1 page }
  - mmaps: {}
    all: { prot: r, len: 2 pages }
  - ioctls: { request: PAUSE_OUTPUT }
    each: cpu
    sequence: [arg: 1, arg: 0, arg: 1, arg: 0, arg: 1, arg: 0, arg: 1]
  - printed: { by: lines, addr: heap }
    count: 85
    stride: { addr: 1 page }
    all: { comm: second, symbol: fill, dso: lib }
  - printed: { by: top, symbol: fill }
    is: { samples: 85, comm: second }
  - printed: other_files
    sequence: [line: "85", line: "10", line: "0"]
