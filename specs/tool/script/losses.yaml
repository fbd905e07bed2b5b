about: --show-lost-events prints each loss with its number, at its place among the samples.
use: ../ordering/shared.yaml

recorder:
  may_lose: true
  run: [sh, -c, $writer]
  env:
    RECORDS: |
      lost() { header 2 0 40; put 64 1 $2; task $1 7 7; }
      sample 100 7 7 1; sample 300 7 7 2; lost 200 5; lost 400 5000000000
readers:
  shown: perf script -i <input> -F tid,time,ip --ns --show-lost-events
  hidden: perf script -i <input> -F tid,time,ip --ns

expect:
  - printed: shown
    sequence: [{ ip: 1 }, { type: LOST, lost: 5, time: 200 }, { ip: 2 }, { type: LOST, lost: 5000000000 }]
  - { printed: hidden, sequence: [{ ip: 1 }, { ip: 2 }] }
