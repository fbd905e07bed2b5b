about: With -C, samples come from that CPU alone, but names and maps are tracked on all of them.
use: shared.yaml
requires: [cpu_wide, two_cpus]
alone: true

recorder:
  run: perf record --no-bpf-event -B --synth no -c 1 -d -m 4M -C <cpu0> -e minor-faults/name=faults/u -- <workload>
  may_lose: true
readers:
  lines: perf script -F comm,tid,cpu,event,addr,ip,sym,dso --tid <main>

workload:
  - migrate: 1
  - map: { name: heap, size: 8 pages }
  - map: { name: text, size: 1 page, file: lib, offset: 1 page, code: true, populate: true, symbols: { fill: touch } }
  - rename: moved
  - touch: { region: heap, size: 3 pages, in: text }
  - migrate: 0
  - touch: { region: heap+3 pages, in: text }

expect:
  - opens: faults
    name: opened
    is: { pid: -1, disabled: true, enable_on_exec: false, sample: { contains: cpu } }
  - samples: { task: main, addr: heap+0..8 pages }
    count: 5
    all: { addr: heap+3 pages..8 pages, cpu: opened.first.cpu }
  - records: { from_perf: true, type: [FORK, MMAP2], cpumode: { not: kernel } }
    count: 0
  - records: { type: COMM, tid: main }
    first: { comm: perf-exec, from_perf: true }
  - printed: { by: lines, task: main, addr: heap }
    count: 5
    all: { comm: moved, symbol: fill, dso: lib }

known_bug:
  bug: perf-record-tracks-only-chosen-cpus
  expect:
    - printed: { by: lines, task: main, addr: heap }
      all: { comm: { not: moved }, symbol: "[unknown]", dso: "[unknown]" }
