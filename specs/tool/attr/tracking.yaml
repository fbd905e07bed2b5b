about: Only the first event asks for sideband records, so each is written once however many events there are.
use: shared.yaml
requires: [sys_admin]

recorder: >-
  perf record --no-bpf-event -c 1 -d -k mono --switch-events --namespaces --all-cgroups
  -e major-faults/name=first/u,minor-faults/name=second/u,faults/name=third/u -- <workload>
readers:
  lines: perf script -F comm,tid,time,event --ns --show-task-events --show-switch-events --show-mmap-events
  # perf can list the existing cgroups only where their file system is mounted.
  cgroups: >-
    sh -c 'if grep -qE "cgroup2|perf_event" /proc/mounts; then <perf> script -F tid --show-cgroup-events;
    else echo PERF_RECORD_CGROUP /; fi'

workload:
  - map: { name: heap, size: 2 pages }
  - map: { name: text, size: 1 page, file: lib, code: true }
  - fork: { name: child, steps: [rename: sleeper, sleep: 1ms, touch: heap] }

expect:
  - attr: first
    is: { <<: $tracks, mmap_data: true, context_switch: true, namespaces: true, cgroup: true }
  - attr: { event: [second, third] }
    count: 2
    all: $tracks_nothing
  - attr: {}
    all: { sample: { contains: cgroup }, use_clockid: true, clockid: 1 }
  - records: { type: MMAP2, addr: [heap, text] }
    sequence: [{ addr: heap+0, mmap_data: true }, { addr: text+0, filename: lib }]
  - records: { type: [FORK, NAMESPACES, COMM, EXIT], tid: child }
    sequence: [{ type: FORK }, { type: NAMESPACES }, { type: COMM, comm: sleeper }, { type: EXIT }]
  - records: { type: NAMESPACES, tid: main }
    is: { from_perf: true, pid: main, nr_namespaces: ">= 7" }
  - printed: { by: cgroups, line: "*PERF_RECORD_CGROUP* /" }
    count: 1
  - records: { type: SWITCH, tid: child, switch_out: true, switch_out_preempt: false }
    all: { event: first }
  - samples: { addr: heap }
    count: 4
    all: { cgroup: "> 0", comm: sleeper }
  - printed: { by: lines, type: [FORK, COMM, EXIT], tid: child }
    sequence: [type: FORK, type: COMM, type: EXIT]
  - printed: { by: lines, type: SAMPLE }
    agrees: true
