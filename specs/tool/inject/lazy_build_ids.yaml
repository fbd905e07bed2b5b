about: A file that is only a caller gets its build id too, and -B keeps just the mappings that the samples need.
use: shared.yaml
requires: [kernel_events]
since: { perf: "6.12" }

# On AArch64 a term takes the place of -g, which would bring in the bug of callchains/leaf_caller.yaml.
per_arch:
  x86_64: { option: -g, term: "" }
  aarch64: { option: "", term: ",call-graph=fp" }

recorder: perf record --no-bpf-event -e minor-faults/name=faults${arch.term}/ -c 1 ${arch.option} -B --no-buildid-mmap -p <main>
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

definitions:
  - &one_page ["*(0x1000) @ 0x1000 *", "*(0x4000) @ 0x4000 *", "*(0x10000) @ 0x10000 *"] # at an offset of one page

expect:
  - printed: { by: callers, line: "*/workload" }
    is: { line: { not: "/*" } }
  - printed: { by: needed, line: ["*/hit", "*/workload", "*/unused"] }
    sequence: [line: { all_of: [*one_page, "* r-xp /*/hit"] }, line: "*/workload"]
  - printed: { by: every, line: ["*/hit", "*/unused"] }
    sequence:
      - line: { all_of: [*one_page, "* <1111111111111111111111111111111111111101>]: r-xp /*/hit"] }
      - line: { all_of: [*one_page, "* <2222222222222222222222222222222222222202>]: r-xp /*/unused"] }
  - printed: lazy_lines
    agrees: true
  - printed: eager_lines
    agrees: true
