about: A child inherits both pinned and flexible events, even when events that are not inherited were opened between them.
links: ["https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Fix+contexted+inheritance"]

events:
  plain_pinned: { event: minor-faults:u, pinned: true }
  pinned: { event: minor-faults:u, pinned: true, inherit: true }
  plain: minor-faults:u
  flexible: { event: minor-faults:u, inherit: true }
  pinned_calls: { event: "mem:alpha:x:u", pinned: true, inherit: true }
  flexible_calls: { event: "mem:alpha:x:u", inherit: true }

setup:
  - migrate: 0

workload:
  - map: { name: heap, size: 3 pages }
  - fork: { name: child, steps: [store: heap, call: alpha, thread: { name: grandchild, steps: [touch: heap+1 page, call: { function: alpha, times: 2 }] }] }

expect:
  - { counter: { event: [pinned, flexible, pinned_calls, flexible_calls] }, all: { value: 3 } }
  - { counter: { event: [plain, plain_pinned] }, all: { value: 0 } }
