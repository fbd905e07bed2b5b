about: An epoll waiter follows its event to a new ring buffer, is no longer woken by the old one, and gets a hangup when the event has none.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Fix+loss+of+notification+with+multi-event"

definitions:
  - &each { period: 1, sample: [identifier], ring: { pages: 1, drain: manual, wakeup_events: 1 } }

events:
  old: { <<: *each, event: mem:alpha:x:u }
  new: { <<: *each, event: mem:beta:x:u }
  moved: { event: dummy:u, ring: none }

workload:
  - redirect: { event: moved, to: old }
  - watch: moved
  - redirect: { event: moved, to: new }
  - call: alpha
  - poll: { event: moved, via: epoll }
  - call: beta
  - poll: { event: moved, via: epoll, timeout: 5s }
  - poll: { event: moved, via: epoll }
  - redirect: { event: moved, to: none }
  - poll: { event: moved, via: epoll }

expect:
  - { polls: moved, sequence: [revents: 0, revents: 1, revents: 0, hup: true] }

snapshot: none
