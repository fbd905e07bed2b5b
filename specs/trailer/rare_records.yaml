about: NAMESPACES, CGROUP, KSYMBOL and BPF_EVENT records end in the same trailer as the others.
since: "5.7"

matrix:
  record:
    NAMESPACES: { type: NAMESPACES, track: namespaces, step: { unshare: { namespaces: [uts] } } }
    CGROUP: { type: CGROUP, track: cgroup, step: { cgroup: { create: inner } } }
    KSYMBOL: { type: KSYMBOL, track: ksymbol, step: { bpf: { name: program } } }
    BPF_EVENT: { type: BPF_EVENT, track: bpf_event, step: { bpf: { name: program } } }

setup:
  - migrate: 1

events:
  side:
    event: dummy:u
    sample: [tid, time, id, stream_id, cpu, identifier]
    track: [$record.track]
    sample_id_all: true
    clockid: monotonic

workload:
  - $record.step

expect:
  - records: $record.type
    all: { sample_id: { pid: main, tid: main, time: start..end, id: side, stream_id: side, cpu: 1, identifier: side } }
