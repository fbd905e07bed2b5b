about: Records give pids as the namespace that opened the event sees them, even for a child in another one.

events:
  tasks: { event: minor-faults:u, period: 1, track: [comm], inherit: true, sample: [tid, time], clockid: monotonic, sample_id_all: true }

workload:
  - map: { name: heap, size: 1 page }
  - unshare: { namespaces: [pid] }
  - fork: { name: child, steps: [rename: inside, store: heap, fork: { name: grandchild, steps: [rename: deeper] }] }

expect:
  - records: { type: [COMM, SAMPLE] }
    sequence: [{ task: child }, { task: child }, { tid: "> 2", pid: tid }]
  - records: FORK
    last: { ppid: child, tid: "> 2" }
