about: A record that comes two rounds too late is still delivered, and perf warns about it.
use: shared.yaml

recorder:
  run: [sh, -c, $writer]
  env:
    RECORDS: sample 200 7 7 1; round; sample 400 7 7 3; round; sample 100 7 7 2; round
readers:
  lines: perf script -i <input> -F ip
  check: perf script -i <input> --debug-mode

expect:
  - { printed: lines, sequence: [{ ip: 1 }, { ip: 2 }, { ip: 3 }] }
  - messages: { by: lines, line: "1 out of order events*" }
  - messages: { by: check, line: "Misordered timestamps: 1" }
