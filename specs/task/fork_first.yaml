about: A child's FORK record comes before anything that the child does, on whichever CPU it starts.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf_events%3A+Fix+FORK+events"
keep_contexts: true

matrix:
  task: [thread, fork]

events:
  side: { event: minor-faults:u, period: 1, track: [comm], inherit: true, sample: [tid, time], sample_id_all: true, clockid: monotonic }

workload:
  - map: { name: heap, size: 1 page }
  - $task: { name: child, steps: [store: heap, rename: renamed] }
  - wait: child

expect:
  - records: { task: child }
    all: { time: start..end }
    sequence: [{ type: FORK, ptid: main }, type: SAMPLE, type: COMM, type: EXIT]
