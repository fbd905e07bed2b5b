about: A task in a new pid namespace is reported under the ids that the event's opener knows it by.
keep_contexts: true

events:
  faults: { event: minor-faults:u, period: 1, sample: [tid], track: [mmap_data], sample_id_all: true, inherit: true }

workload:
  - unshare: { namespaces: [pid] }
  - fork: { name: init, steps: [map: { name: heap, size: 1 page }, touch: heap] }

expect:
  - { samples: faults, is: { task: init, pid: "> 1", tid: pid } }
  - { records: MMAP, is: { task: init, sample_id: { pid: pid, tid: tid } } }

snapshot: none
