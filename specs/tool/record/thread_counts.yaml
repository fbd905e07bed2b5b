about: With -s, the file and perf report -T have the count of each thread, and -n takes away the default period.

# An event that is not inherited keeps the kernel from swapping the events of parent and child at a context switch.
recorder: >-
  perf record --no-bpf-event -e minor-faults/name=faults/u,faults/name=anchor,period=1,no-inherit/u -s -n
  -- <workload>
readers:
  threads:
    run: sh -c '(<perf> report -T --stdio) | grep -E "^ *[0-9]+ +[0-9]+ +[0-9]+" | grep -oE "[0-9]+ *$"'
    ends: [0, 1]

workload:
  - map: { name: heap, size: 12 pages }
  - thread: { name: first, steps: [touch: { region: heap, size: 5 pages }] }
  - wait: first
  - thread: { name: second, steps: [touch: heap+5 pages] }

expect:
  - attr: faults
    is:
      inherit_stat: true
      sample_period: 0
      read: { starts_with: [total_time_enabled, total_time_running, id] }
  - samples: faults
    count: 0
  - records: { type: READ, tid: first }
    name: of_first
    sum: { read.value: 5 }
  - records: { type: READ, tid: second }
    name: of_second
    sum: { read.value: 7 }
  - printed: threads
    name: reported
    sequence: [line: "5", line: "7"]

known_bug:
  bug: no-read-record-at-exit
  expect:
    - records: READ
      count: 0
  replaces: [of_first, of_second, reported]
