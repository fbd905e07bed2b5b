about: A COMM record names the thread that was renamed, and its process.

events:
  names: { event: dummy:u, track: [comm], inherit: true, sample: [tid, time], clockid: monotonic, sample_id_all: true }

workload:
  - thread: { name: worker, steps: [rename: one] }
  - wait: worker
  - fork: { name: child, steps: [rename: two, thread: { name: childs_thread, steps: [rename: three] }] }
  - wait: child
  - rename: four

expect:
  - records: COMM
    all: { comm_exec: false, sample_id: { pid: pid, tid: tid } }
    sequence:
      - { comm: one, pid: main, tid: worker }
      - { comm: two, pid: child, tid: child }
      - { comm: three, pid: child, tid: childs_thread }
      - { comm: four, pid: main, tid: main }

snapshot: { records: COMM }
