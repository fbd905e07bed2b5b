about: Times are cut to microseconds unless --ns is given, can be relative, and select ranges that include both ends.
use: ../ordering/shared.yaml

# A script writes these samples, so that their times are known to the nanosecond.
recorder:
  run: [sh, -c, $writer]
  env:
    RECORDS: |
      sample 12000000999 7 7 1; sample 12499999999 7 7 2; sample 12500000000 7 7 3
      sample 12500000001 7 7 4; sample 17000000000 7 7 5; sample 5000000000123456 7 7 6
readers:
  usual: perf script -i <input> -F time
  exact: perf script -i <input> -F time --ns
  relative: perf script -i <input> -F time --reltime
  relative_exact: perf script -i <input> -F time --reltime --ns
  steps: perf script -i <input> -F time --deltatime --ns
  from: perf script -i <input> -F ip --time 12.5,
  to: perf script -i <input> -F ip --time ,12.5
  instant: perf script -i <input> -F ip --time 12.500000001,12.500000001
  seconds: perf script -i <input> -F ip --time 13,17
  ranges: perf script -i <input> -F ip --time "12,12.499999999 12.500000001,13 18,5000001"
  backwards: { run: "perf script -i <input> -F ip --time 13,12", ends: [234, 255] }

expect:
  - printed: usual
    sequence:
      - { line: "12.000000:" }
      - { line: "12.499999:" }
      - { line: "12.500000:", times: 2 }
      - { line: "17.000000:" }
      - { line: "5000000.000123:" }
  - { printed: exact, agrees: true }
  - printed: relative
    sequence:
      - { line: "0.000000:" }
      - { line: "0.499999:", times: 3 }
      - { line: "4.999999:" }
      - { line: "4999988.000122:" }
  - printed: relative_exact
    sequence:
      - { time: 0 }
      - { time: 499999000 }
      - { time: 499999001 }
      - { time: 499999002 }
      - { time: 4999999001 }
      - { time: 4999988000122457 }
  - printed: steps
    sequence:
      - { time: 0 }
      - { time: 499999000 }
      - { time: 1, times: 2 }
      - { time: 4499999999 }
      - { time: 4999983000123456 }
  - { printed: from, sequence: [{ ip: 3 }, { ip: 4 }, { ip: 5 }, { ip: 6 }] }
  - { printed: to, sequence: [{ ip: 1 }, { ip: 2 }, { ip: 3 }] }
  - { printed: instant, is: { ip: 4 } }
  - { printed: seconds, is: { ip: 5 } }
  - { printed: ranges, sequence: [{ ip: 1 }, { ip: 2 }, { ip: 4 }, { ip: 6 }] }
  - { printed: backwards, count: 0 }
