about: The inherit and time terms override -i and --no-timestamp for their event alone.
use: shared.yaml

recorder: >-
  perf record --no-bpf-event -c 1 -i --no-timestamp -e minor-faults/name=with,inherit,time=1/u
  -e faults/name=plain/u -- <workload>
readers:
  top: perf report -n --sort symbol

workload: $family

expect:
  - attr: {}
    sequence:
      - { event: with, inherit: true }
      - { event: plain, inherit: false }
  - opens: { used: true }
    all: { task: main, cpu: 0..8191 }
  - samples: { event: with, ip: touch }
    sequence: [{ task: main, times: 6 }, { task: worker, times: 12 }, { task: child, times: 18 }]
    all: { time: present }
  - samples: { event: plain, ip: touch }
    count: 6
    all: { task: main, time: absent }
  - printed: { by: top, event: with, symbol: touch }
    is: { samples: 36 }
