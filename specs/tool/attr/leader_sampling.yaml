about: With :S only the leader samples, unless a member has a period of its own, and each sample reads the whole group.
use: shared.yaml

recorder: >-
  perf record --no-bpf-event -c 1 -d --per-thread --overwrite -T --user-callchains
  -e '{minor-faults/name=lead,no-overwrite,max-stack=2/,faults/name=next/,major-faults/name=own,period=7,overwrite/}:Su'
  -e major-faults/name=alone,no-overwrite/uS -- <workload>
readers:
  lines: perf script -F event,period,addr

workload:
  - map: { name: heap, size: 5 pages }
  - touch: heap

expect:
  - attr: lead
    name: lead
    is: { sample_period: 1, write_backward: false, sample: { all_of: [{ contains: read }, { contains: callchain }] } }
  - attr: next
    is: { leader: lead, freq: false, sample_period: 0, write_backward: false, sample_type: lead.first.sample_type }
  - attr: own
    is: { leader: lead, sample_period: 7, write_backward: true, sample_type: lead.first.sample_type }
  - attr: { event: [lead, next, own] }
    all: { read: { all_of: [{ contains: group }, { contains: id }] } }
  - attr: alone
    is: { sample_period: 1, sample: { contains: read }, read: { not: { contains: group } } }
  - samples: { addr: heap }
    count: 5
    all: { event: lead, read: { values: [id: lead, id: next, id: own] } }
    stride: { read.values.0.value: 1, read.values.1.value: 1, read.values.2.value: 0 }
  - printed: { by: lines, addr: heap }
    count: 10
    cycle: [{ event: lead, period: 1 }, { event: next, period: 1 }]
  - printed: lines
    agrees: true
