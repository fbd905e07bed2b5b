about: With -D, events are enabled only after the delay, but names and maps are tracked from the exec on.
use: shared.yaml

recorder: perf record --no-bpf-event -e minor-faults/name=faults/u -d --intr-regs=sp --no-buffering -D 40 -- <workload>

workload:
  - map: $text
  - rename: early
  - sleep: 50ms

expect:
  - opens: faults
    name: opened
    all: { disabled: true, enable_on_exec: false, freq: true, wakeup_events: 1, sample: { contains: regs_intr } }
  - ioctls: { request: ENABLE, event: faults }
    count: opened.count
    all: { time: ">= opened.last.time + 40ms" }
  - attr: { config: 9 }
    is: { enable_on_exec: true, freq: false, sample_period: 1, sample_regs_intr: 0 }
  - records: { type: MMAP2, addr: text }
    is: { filename: lib }
  - records: { type: COMM, tid: main }
    last: { comm: early }
