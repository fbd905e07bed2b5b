about: A cgroup that a child creates is announced to the event that it inherited.
keep_contexts: true

events:
  groups: { event: dummy:u, track: [cgroup], sample: [tid], sample_id_all: true, inherit: true }

workload:
  - fork: { name: child, steps: [cgroup: { create: a }] }

expect:
  - { records: groups, is: { type: CGROUP, id: a, path: a, task: child } }
