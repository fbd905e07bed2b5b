about: A disabled event gets no sideband record of any kind, in its own task or in a child.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Honour+event+state+for+aux+stream+data"
keep_contexts: true

matrix:
  way: { inherited: { inherit: true }, cpu_wide: { target: { cpus: [0] } } }

setup:
  - migrate: 0

definitions:
  - &side { <<: $way, event: dummy:u, track: [comm, task, mmap_data, context_switch], sample: [tid], sample_id_all: true }

events:
  never: { <<: *side, start: disabled }
  stopped: *side
  running: *side

workload:
  - disable: stopped
  - rename: parent
  - fork: { name: child, steps: [rename: renamed, map: { name: heap, size: 1 page }, sleep: 1ms] }
  - wait: child

expect:
  - { records: never, count: 0 }
  - { records: { event: stopped, task: child }, count: 0 }
  - { records: { event: stopped, comm: parent }, count: 0 }
  - records: { event: running, task: child, type: [FORK, COMM, MMAP, EXIT] }
    sequence: [type: FORK, type: COMM, type: MMAP, type: EXIT]
