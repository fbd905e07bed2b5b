about: A file that is only a caller gets its build id too, and -B keeps just the mappings that the samples need.
use: shared.yaml
requires: [kernel_events]
since: { perf: "6.12" }

recorder: perf record --no-bpf-event -e minor-faults/name=faults/ -c 1 -g -B --no-buildid-mmap -p <main>
readers:
  callers: sh -c '<perf> inject -b -i perf.data -o ids.data && <perf> buildid-list -i ids.data'
  lazy: perf inject -B -i perf.data -o lazy.data
  eager: perf inject --mmap2-buildid-all -i perf.data -o eager.data
  needed: sh -c '<perf> script -i lazy.data --show-mmap-events | grep MMAP'
  every: sh -c '<perf> script -i eager.data --show-mmap-events | grep MMAP'
  lazy_lines: perf script -i lazy.data -F comm,tid,time,ip,sym,dso
  eager_lines: perf script -i eager.data -F comm,tid,time,ip,sym,dso

setup: $files
workload:
  - touch: { region: heap, size: 3 pages, in: one, depth: 2 }
  # The kernel takes this fault, so the workload's own file appears only in the callchain.
  - syscall: { call: uname, args: [heap+16 pages] }

expect:
  - printed: { by: callers, line: "*/workload" }
    is: { line: { not: "/*" } }
  - printed: { by: needed, line: ["*/hit", "*/workload", "*/unused"] }
    sequence: [line: "*(0x1000) @ 0x1000 *r-xp /*/hit", line: "*/workload"]
  - printed: { by: every, line: ["*/hit", "*/unused"] }
    sequence:
      - line: "*(0x1000) @ 0x1000 <1111111111111111111111111111111111111101>]: r-xp /*/hit"
      - line: "*(0x1000) @ 0x1000 <2222222222222222222222222222222222222202>]: r-xp /*/unused"
  - printed: lazy_lines
    agrees: true
  - printed: eager_lines
    agrees: true
