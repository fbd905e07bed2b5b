about: With inherit_stat, each child that exits leaves a READ record.
links:
  - https://git.kernel.org/torvalds/c/c418d8b4d7a4
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=Revert+%22perf%3A+Rework+perf_event_exit_event%28%29%22"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Fcore%3A+Fix+missing+read+event+generation+on+task+exit"
keep_contexts: true

events:
  faults: { event: minor-faults:u, inherit: true, inherit_stat: true, target: { task: main, cpus: [0] } }

setup:
  - migrate: 0

workload:
  - map: { name: heap, size: 8 pages }
  - fork: { name: first, steps: [touch: { region: heap, size: 2 pages }] }
  - wait: first
  - fork: { name: second, steps: [touch: { region: heap, size: 3 pages }] }
  - wait: second
  - thread: { name: third, steps: [touch: { region: heap, size: 5 pages }] }
  - wait: third

expect:
  - records: READ
    name: last_reads
    sequence:
      - { task: first, read.value: 2 }
      - { task: second, read.value: 3 }
      - { task: third, read.value: 5 }
  - counter: faults
    is: { value: 10 }

known_bug:
  bug: no-read-record-at-exit
  expect:
    - records: READ
      count: 0
  replaces: last_reads

snapshot: transcript
