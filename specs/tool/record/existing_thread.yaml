about: When perf attaches to a second thread, it writes the code mappings of its process, with build ids if asked.
use: shared.yaml
requires: ["linux:5.12"]

setup:
  - map: { name: heap, size: 5 pages }
  - map: { <<: $text, build_id: "00112233445566778899aabbccddeeff01234567" }
  - thread:
      name: worker
      steps:
        - rename: worker
        - post: ready
        - await: go
        - touch: { region: heap, size: 2 pages, in: text }
        - map:
            { name: later, file: plugin, offset: 1 page, size: 1 page, code: true, populate: true, symbols: { refill: touch },
              build_id: "fedcba9876543210fedcba9876543210fedcba98" }
        - touch: { region: heap+2 pages, in: later }
  - await: ready

recorder: perf record --no-bpf-event -e minor-faults/name=faults/u -c 1 --buildid-mmap -t <worker>
readers:
  lines: perf script -F comm,pid,tid,ip,sym,dso
  ids: perf buildid-list

workload:
  - post: go

expect:
  - attr: faults
    is: { build_id: true, mmap_data: false }
  - records: { type: COMM }
    sequence: [{ tid: worker, comm: worker }, { tid: main, comm: main }]
  - records: { type: MMAP2, addr: [heap, text, later] }
    sequence:
      - { addr: text+0, pid: main, from_perf: true, build_id: "00112233445566778899aabbccddeeff01234567" }
      - { addr: later+0, tid: worker, build_id: "fedcba9876543210fedcba9876543210fedcba98" }
    all: { mmap_build_id: true }
  - printed: lines
    sequence: [{ symbol: fill, dso: lib, times: 2 }, { symbol: refill, dso: plugin, times: 3 }]
    all: { task: worker, comm: worker }
  - printed: { by: ids, line: "00112233445566778899aabbccddeeff01234567 *lib" }
    count: 1
  - printed: { by: ids, line: "fedcba9876543210fedcba9876543210fedcba98 *plugin" }
    count: 1
