about: Readers at three depths of pid namespace each get their own ids for the same task.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf_counter%3A+Use+PID+namespaces+properly"
keep_contexts: true

definitions:
  - &side { event: dummy:u, track: [comm, mmap_data, namespaces], inherit: true, sample: [tid], sample_id_all: true }

setup:
  - migrate: 0

events:
  outer: *side
  middle: *side
  inner: *side

workload:
  - unshare: { namespaces: [pid] }
  - fork:
      name: first_init
      steps:
        - open: [middle]
        - unshare: { namespaces: [pid] }
        - fork:
            name: second_init
            steps:
              - open: [inner]
              - fork: { name: child, steps: [rename: deep, map: { name: heap, size: 1 page }] }

expect:
  - records: { event: inner, pid: 2, tid: 2 }
    sequence:
      - { type: FORK, ppid: 1, sample_id.tid: 1 }
      - { type: NAMESPACES }
      - { type: COMM, sample_id.tid: 2 }
      - { type: MMAP, sample_id.tid: 2 }
      - { type: EXIT, ppid: 1 }
  - records: { event: middle, pid: 3, tid: 3 }
    sequence:
      - { type: FORK, ppid: 2, sample_id.tid: 2 }
      - { type: NAMESPACES }
      - { type: COMM, sample_id.tid: 3 }
      - { type: MMAP, sample_id.tid: 3 }
      - { type: EXIT, ppid: 2 }
  - { records: { event: outer, comm: deep }, is: { pid: "> 3", tid: pid, sample_id.tid: tid } }
