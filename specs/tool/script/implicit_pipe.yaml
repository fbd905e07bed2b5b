about: Without -i, perf script reads standard input if that is a pipe.
use: ../ordering/shared.yaml

known_bug:
  # __perf_session__process_pipe_events() passes the path of the input to strcmp(), and here that path is null.
  link: https://git.kernel.org/pub/scm/linux/kernel/git/torvalds/linux.git/tree/tools/perf/util/session.c?h=v6.12
  on: { perf: ">=6.12, <7.4" }
  ends: SIGSEGV

recorder:
  run: [sh, -c, $writer]
  env: { RECORDS: sample 100 7 7 1; sample 200 7 7 2 }
readers:
  lines: perf script -F ip

expect:
  - { printed: lines, sequence: [{ ip: 1 }, { ip: 2 }] }
