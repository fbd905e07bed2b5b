about: Loss is reported exactly, under the right event's id, for a leader or a sibling and however the event is attached.
since: "6.0"
keep_contexts: true
use: shared.yaml

matrix:
  target: $from_outside

definitions:
  # The ring takes 2047 of these 32-byte samples.
  - &small { <<: $target.keys, period: 1, sample: [ip, tid, id], sample_id_all: true, read: [lost], ring: { size: 64K, drain: manual } }

setup: [migrate: 0]

events:
  first: { <<: *small, event: "mem:alpha:x:u" }
  second: { <<: *small, event: "mem:beta:x:u", group: first }

workload:
  - $target.before
  - thread:
      name: worker
      steps:
        [migrate: 1, post: ready, await: go, call: { function: alpha, times: 2050 }, call: { function: beta, times: 2052 },
         drain: first, drain: second, call: alpha, call: beta]
  - await: ready
  - $target.after
  - post: go

expect:
  - { records: { event: first, type: LOST }, is: { id: first, lost: 3, sample_id: { tid: worker, id: first } } }
  - { records: { event: second, type: LOST }, is: { id: second, lost: 5, sample_id: { tid: worker, id: second } } }
  - { samples: {}, each: event, groups: 2, count: 2048 }
  - { counter: first, is: { value: 2051, lost: 3 } }
  - { counter: second, is: { value: 2053, lost: 5 } }
