about: Each group is opened under its own leader, which alone is disabled or pinned, and every member takes samples.
use: shared.yaml

recorder: >-
  perf record --no-bpf-event -c 1 -d -e '{minor-faults/name=a/,faults/name=b/,major-faults/name=c/}:uD'
  -e 'major-faults/name=alone/u,pair{alignment-faults/name=d/u,emulation-faults/name=e/uI}' -- <workload>
readers:
  groups: perf evlist -g
  lines: perf script -F event,tid,time,addr
  top: perf report -n --sort symbol --group

workload: $family

expect:
  - attr: {}
    sequence:
      - { event: a, <<: [$tracks, &leads { disabled: true, enable_on_exec: true }], pinned: true }
      - { event: b, <<: &follows { disabled: false, pinned: false }, leader: a }
      - { event: c, <<: *follows, leader: a }
      - { event: alone, <<: *leads, pinned: false }
      - { event: d, <<: *leads, pinned: false, exclude_idle: false }
      - { event: e, <<: *follows, leader: d, exclude_idle: true }
    all: { <<: $user_only, sample_period: 1, inherit: true, read: { not: { contains: group } } }
  - attr: { event: { not: a } }
    all: $tracks_nothing
  - opens: { used: true }
    each: cpu
    sequence:
      - { event: a, leader: absent, <<: *leads }
      - { event: b, leader: a, <<: *follows }
      - { event: c, leader: a, <<: *follows }
      - { event: alone, leader: absent, <<: *leads }
      - { event: d, leader: absent, <<: *leads }
      - { event: e, leader: d, <<: *follows }
  - samples: { ip: touch }
    each: event
    groups: 2
    sequence: [{ addr: own, times: 6 }, { addr: threads, times: 12 }, { addr: childs, times: 18 }]
  - printed: groups
    sequence: [{ line: "{a,b,c}" }, { line: alone }, { line: "pair{d,e}" }]
  - printed: lines
    agrees: true
  - printed: { by: top, symbol: touch, event: [a, b] }
    count: 2
    all: { samples: 36 }
