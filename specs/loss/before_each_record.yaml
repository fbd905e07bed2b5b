about: The kernel writes a pending LOST record before any kind of record, and both records end in a complete sample_id trailer.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Fcore%3A+Fix+perf_output_begin+parameter+is+incorrectly+invoked+in+perf_event_bpf_output"
hazardous_before: ["5.10.177", "6.1.22", "6.3"]

matrix:
  record:
    MMAP2: { type: MMAP2, track: [mmap_data, mmap2], step: { map: { name: heap, size: 1 page } } }
    FORK: { type: FORK, track: [task], step: { thread: { name: child, steps: [] } } }
    NAMESPACES: { type: NAMESPACES, track: [namespaces], step: { unshare: { namespaces: [uts] } } }
    CGROUP: { type: CGROUP, track: [cgroup], step: { cgroup: { create: inner } } }
    KSYMBOL: { type: KSYMBOL, track: [ksymbol], step: { bpf: { name: program } } }
    BPF_EVENT: { type: BPF_EVENT, track: [bpf_event], step: { bpf: { name: program } } }

setup:
  - migrate: 0

events:
  side:
    event: dummy:u
    track: [comm, $record.track]
    sample: [tid, time, id, stream_id, cpu, identifier]
    sample_id_all: true
    clockid: monotonic

workload:
  - pause: side
  - rename: dropped
  - resume: side
  - $record.step

expect:
  - records: side
    order: arrival
    first: { type: LOST, id: side, lost: 1 }
    any: { type: $record.type }
    all: { sample_id: { pid: main, tid: main, time: start..end, id: side, stream_id: side, cpu: 0, identifier: side } }

snapshot: none
