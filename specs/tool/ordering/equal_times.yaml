about: Records with the same time are delivered in the order of the file.
use: shared.yaml

# The records at time 500 arrive directly after each other, after an older record, and after a newer one.
recorder:
  run: [sh, -c, $writer]
  env:
    RECORDS: |
      comm 500 7 7 one; sample 500 7 7 3
      comm 500 7 7 two; sample 500 7 7 4
      sample 100 8 8 1; sample 500 7 7 5
      sample 900 7 7 9; sample 500 7 7 6; comm 500 7 7 three
      sample 100 8 8 2; sample 500 7 7 7; round
      sample 900 7 7 10; sample 500 7 7 8
readers:
  lines: perf script -i <input> -F comm,tid,ip
  top: perf report -i <input> -n --sort comm --tid 7

expect:
  - { printed: lines, count: 10, stride: { ip: 1 } }
  - printed: { by: lines, tid: 7 }
    sequence: [{ comm: one }, { comm: two, times: 3 }, { comm: three, times: 4 }]
  - printed: top
    sequence: [{ comm: three, samples: 4 }, { comm: two, samples: 3 }, { comm: one, samples: 1 }]
