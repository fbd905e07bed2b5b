about: Each overflow sends one signal, whether a wakeup is due or not, and also when the ring takes no sample.
links: ["https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Fix+SIGIO+handling"]

matrix:
  ring:
    each_sample: { keys: { wakeup_events: 1 }, steps: [] }
    seldom: { keys: { wakeup_events: 4 }, steps: [] }
    watermark: { keys: { watermark: 8 }, steps: [] }
    paused: { keys: {}, steps: [pause: faults] }

events:
  faults: { event: minor-faults:u, period: 1, sample: [addr], signal: SIGRT, ring: $ring.keys, may_lose: true, start: disabled }

workload:
  - map: { name: heap, size: 8 pages }
  - $ring.steps
  - refresh: { event: faults, count: 6 }
  - touch: heap

expect:
  - signals: faults
    sequence: [{ code: POLL_IN, times: 5 }, { code: POLL_HUP }]
