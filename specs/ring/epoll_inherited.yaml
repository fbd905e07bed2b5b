about: Records that a child or a grandchild writes wake the waiters of the event that it inherited.
keep_contexts: true

matrix:
  record:
    sample: { wakeup: { wakeup_events: 1 }, step: { store: heap } }
    sideband: { wakeup: { watermark: 8 }, step: { map: { name: text, size: 1 page, prot: rx } } }

setup:
  - migrate: 0
  - map: { name: heap, size: 1 page }

events:
  faults:
    event: minor-faults:u
    period: 1
    track: [mmap]
    inherit: true
    target: { task: main, cpus: [0] }
    ring: { <<: $record.wakeup, pages: 1, drain: manual }

workload:
  - watch: faults
  - fork:
      name: child
      steps: [thread: { name: grandchild, steps: [post: started, await: go, $record.step, await: seen] }]
  - await: started
  - poll: { event: faults, via: epoll } # this consumes the wakeup from the FORK records
  - post: go
  - poll: { event: faults, via: epoll, name: woken, timeout: 5s }
  - post: seen

expect:
  - { polls: woken, is: { revents: 1 } }

snapshot: none
