about: Each of several listeners gets a record of its own size, with its own trailer or none.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Fix+header.size+for+namespace+events"

matrix:
  record:
    SWITCH: { type: SWITCH, track: context_switch, step: { sleep: 1ms } }
    NAMESPACES: { type: NAMESPACES, track: namespaces, step: { unshare: { namespaces: [uts] } } }
    CGROUP: { type: CGROUP, track: cgroup, step: { cgroup: { create: inner } } }

definitions:
  - &side { event: dummy:u, track: [$record.track] }

# In either order, the kernel handles `plain` and one other event after an event that has a trailer.
events:
  first: { <<: *side, sample: [tid, identifier], sample_id_all: true }
  plain: *side
  last: { <<: *side, sample: [identifier], sample_id_all: true }

workload:
  - $record.step

expect:
  - { records: plain, name: bare, all: { type: $record.type } }
  - { records: first, all: { length: bare.first.length + 16, sample_id: { tid: main, identifier: first } } }
  - { records: last, all: { length: bare.first.length + 8, identifier: last } }
