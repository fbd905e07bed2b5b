about: Mappings that already have build ids pass through perf inject, whichever ids it is asked for.
use: shared.yaml
requires: ["linux:5.12"]

recorder: perf record --no-bpf-event -e minor-faults/name=faults/u -c 1 --buildid-mmap -o - -p <main>
inject: perf inject -b --buildid-all
readers:
  lines: perf script -i - -F comm,tid,ip,sym,dso
  ids: perf buildid-list -i -

setup: $files
workload: $faults

expect:
  - records: { type: MMAP2, filename: [hit, unused, late] }
    sequence:
      - { filename: hit }
      - { filename: unused }
      - { filename: late, build_id: "3333333333333333333333333333333333333303" }
  - printed: lines
    agrees: true
    sequence: [{ symbol: first, times: 3 }, { symbol: touch, times: 5 }, { symbol: third, times: 7 }]
  - printed: { by: ids, line: "*/late" }
    is: { line: "3333333333333333333333333333333333333303 /*" }
