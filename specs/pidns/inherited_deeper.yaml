about: An inherited event keeps its opener's namespace, even when a task in a deeper one makes the copy.

setup:
  - migrate: 0

events:
  faults: { event: minor-faults:u, period: 1, inherit: true, sample: [tid, addr], track: [comm], sample_id_all: true }
  # This event is not inherited, which stops the kernel from swapping event contexts between tasks.
  own: dummy:u

workload:
  - map: { name: heap, size: 1 page }
  - unshare: { namespaces: [pid] }
  - fork:
      name: first_init
      steps:
        - open: [faults, own]
        - unshare: { namespaces: [pid] }
        - fork: { name: second_init, steps: [thread: { name: worker, steps: [store: heap, rename: deep] }] }

expect:
  - { samples: { addr: heap }, is: { pid: 2, tid: 3 } }
  - { records: COMM, is: { pid: 2, tid: 3, sample_id: { pid: 2, tid: 3 } } }
