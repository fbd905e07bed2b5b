about: An event keeps getting its sideband records after a child that inherited it has exited.

# The kernel skips these records unless its count of the events that want them, across the machine, is above 0.
alone: true
keep_contexts: true

matrix:
  record:
    mmap_data: { bit: mmap_data, type: MMAP, step: { map: { name: heap, size: 1 page } } }
    comm: { bit: comm, type: COMM, step: { rename: renamed } }
    task: { bit: task, type: FORK, step: { thread: { name: later, steps: [] } } }
    context_switch: { bit: context_switch, type: SWITCH, step: { sleep: 1ms } }
    namespaces: { bit: namespaces, type: NAMESPACES, step: { thread: { name: later, steps: [] } } }

setup:
  - migrate: 0

events:
  side: { event: dummy:u, track: [$record.bit], inherit: true, target: { task: main, cpus: [0] } }

workload:
  - fork: { name: child, steps: [] }
  - wait: child
  - mark: alone
  - $record.step

expect:
  - { records: side, between: [alone, end], any: { type: $record.type } }
