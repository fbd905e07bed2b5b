about: A NAMESPACES record lists a task's namespaces in a fixed order, when it enters new ones and when it is forked.
keep_contexts: true

events:
  tracker: { event: dummy:u, track: [namespaces], inherit: true, sample: [tid, time], clockid: monotonic, sample_id_all: true }
  unasked: { event: dummy:u, track: [comm] }

workload:
  - unshare: { namespaces: [uts], name: first }
  - thread: { name: worker, steps: [unshare: { namespaces: [net, mnt, cgroup], name: second }] }
  - wait: worker
  - fork: { name: child, steps: [unshare: { namespaces: [user], name: third }] }

expect:
  - records: tracker
    all: { type: NAMESPACES, nr_namespaces: 7 }
    sequence:
      - { task: main, namespaces: first.namespaces, sample_id.tid: main }
      - { task: worker, namespaces: first.namespaces, sample_id.tid: main }
      - { task: worker, namespaces: second.namespaces, sample_id.tid: worker }
      - { task: child, namespaces: first.namespaces, sample_id.tid: main }
      - { task: child, namespaces: third.namespaces, sample_id.tid: child }
  - { records: { event: unasked, type: NAMESPACES }, count: 0 }
