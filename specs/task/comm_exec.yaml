about: An exec's COMM record has the new program's name and the exec flag, with or without comm_exec, and a rename's COMM record lacks the flag.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Differentiate+exec%28%29+and+non-exec%28%29+comm+events"

definitions: [&tracker { event: dummy:u, inherit: true, sample: [time], clockid: monotonic, sample_id_all: true }]

events:
  flagged: { <<: *tracker, track: [comm, comm_exec] }
  plain: { <<: *tracker, track: [comm] }

workload:
  - fork: { name: child, steps: [exec: a-name-longer-than-fifteen, rename: renamed] }
  - wait: child
  - exec: first
  - exec: eight-ch

expect:
  - records: COMM
    each: event
    groups: 2
    sequence:
      - { task: child, comm: a-name-longer-t, comm_exec: true }
      - { task: child, comm: renamed, comm_exec: false }
      - { task: main, comm: first, comm_exec: true }
      - { task: main, comm: eight-ch, comm_exec: true }
  # An exec is neither the end of a task nor the start of one.
  - records: { type: [FORK, EXIT] }
    count: 4
    all: { task: child }

snapshot: { records: { event: flagged } }
