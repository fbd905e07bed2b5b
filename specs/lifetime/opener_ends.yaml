about: An event goes on counting and sampling after the task that opened it has ended.

matrix:
  opener:
    thread: { kind: thread, keys: {}, end: [post: leave, wait: opener] }
    killed: { kind: fork, keys: { ends: SIGKILL }, end: [kill: opener, wait: opener, post: leave] }

events:
  faults: { event: minor-faults:u, period: 1, sample: [tid], target: { task: main }, ring: { drain: manual } }

workload:
  - map: { name: heap, size: 7 pages }
  - $opener.kind: { <<: $opener.keys, name: opener, steps: [open: faults, post: opened, await: leave] }
  - await: opened
  - store: heap
  - $opener.end
  - poll: { event: faults, name: alive }
  # The event has no owner now, so this prctl does not affect it.
  - prctl: disable
  - touch: { region: heap, size: 3 pages }
  - disable: faults
  - touch: heap

expect:
  - { polls: alive, is: { hup: false } }
  - { samples: faults, count: 3, all: { task: main } }
  - { counter: faults, is: { value: 3 } }
