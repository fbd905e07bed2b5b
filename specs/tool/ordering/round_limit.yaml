about: A record may be older than records of the round before its own, and is still delivered at its place in time.
use: shared.yaml

recorder:
  run: [sh, -c, $writer]
  env:
    RECORDS: |
      comm 1 7 7 early
      sample 100 7 7 1; sample 400 7 7 4; sample 200 7 7 2; round
      sample 700 7 7 7; comm 250 7 7 middle; sample 300 7 7 3; sample 500 7 7 5; round
      sample 600 7 7 6; sample 1000 7 7 10; comm 650 7 7 late; sample 800 7 7 8; round
      sample 900 7 7 9; round
      sample 1200 7 7 12; sample 1100 7 7 11; round
      round
      sample 5000000000 7 7 14; sample 1300 7 7 13
readers:
  lines: perf script -i <input> -F comm,time,ip --ns
  top: perf report -i <input> -n --sort comm
  check: perf script -i <input> --debug-mode

expect:
  - printed: lines
    stride: { ip: 1 }
    sequence: [{ comm: early, times: 2 }, { comm: middle, times: 4 }, { comm: late, times: 8 }]
    agrees: true
  - printed: top
    sequence: [{ comm: late, samples: 8 }, { comm: middle, samples: 4 }, { comm: early, samples: 2 }]
  - { messages: { by: check }, is: { line: "Misordered timestamps: 0" } }
