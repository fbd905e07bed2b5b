about: A CPU-wide event whose only sideband bit is defer_output gets the deferred callchains.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Fcore%3A+Include+perf_event_attr%3A%3Adefer_output+in+is_sb_event%28%29+check"
since: "6.19"
requires: [deferred_callchains]

setup:
  - migrate: 0

events:
  faults: { event: minor-faults:k, period: 1, sample: [callchain], bits: [38] } # defer_callchain
  listener: { event: dummy:u, sample: [tid], sample_id_all: true, bits: [39], target: { cpus: [0] } } # defer_output

workload:
  - map: { name: heap, size: 1 page }
  - syscall: { call: uname, args: [heap] }

expect:
  - { records: { event: listener, sample_id.tid: main }, count: 1 }

known_bug:
  bug: cpu-wide-misses-deferred-callchains
  expect:
    - { records: { event: listener, sample_id.tid: main }, count: 0 }
