about: The header and the cache get the build id of each file with samples, or with --buildid-all of each mapped file.
use: shared.yaml

matrix:
  option:
    hits: { flags: "", unused: 0, cached: 1 }
    all: { flags: --no-buildid-mmap --buildid-all -N --timestamp-boundary, unused: 1, cached: 0 }

recorder: perf record --no-bpf-event -e minor-faults/name=faults/u -c 1 ${option.flags} -- <workload>
readers:
  ids: perf buildid-list
  cache: perf buildid-cache --list
  first: >-
    sh -c '(<perf> report --header-only | grep "time of first"; <perf> script -F time | head -n 1)
    | grep -oE "[0-9]+[.][0-9]+"'
  last: >-
    sh -c '(<perf> report --header-only | grep "time of last"; <perf> script -F time | sort -rn | head -n 1)
    | grep -oE "[0-9]+[.][0-9]+"'
  lines: perf script -F ip,sym,dso

workload:
  - map: { name: heap, size: 4 pages }
  - map: { <<: $text, build_id: "00112233445566778899aabbccddeeff01234567" }
  - map: { <<: $text, name: idle, file: unused, build_id: "1111111111111111111111111111111111111111" }
  - touch: { region: heap, size: 2 pages, in: text }
  # This file is mapped only by a process that has ended when perf looks for hits.
  - fork:
      name: child
      steps:
        - map: { <<: $text, name: other, file: plugin, build_id: "fedcba9876543210fedcba9876543210fedcba98" }
        - touch: { region: heap+2 pages, in: other }

expect:
  - printed: { by: ids, line: "*lib" }
    is: { line: "00112233445566778899aabbccddeeff01234567 /*" }
  - printed: { by: ids, line: "*plugin" }
    is: { line: "fedcba9876543210fedcba9876543210fedcba98 /*" }
  - printed: { by: ids, line: "1111111111111111111111111111111111111111 *unused" }
    count: $option.unused
  - printed: { by: cache, line: "00112233445566778899aabbccddeeff01234567 *lib" }
    count: $option.cached
  - printed: { by: cache, line: "*unused" }
    count: 0
  # The header also has the times of the first and the last sample.
  - printed: { by: [first, last] }
    each: by
    groups: 2
    count: 2
    same: [line]
  - printed: { by: lines, symbol: fill }
    sequence: [{ dso: lib, times: 2 }, { dso: plugin, times: 2 }]
