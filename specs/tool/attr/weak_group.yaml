about: When perf record splits a weak group that the kernel refuses, the events keep their other settings.

# The kernel refuses a pinned member.
recorder: perf record --no-bpf-event -c 1 -e '{minor-faults/name=lead/,faults/name=member/D}:uW' -- <workload>

workload:
  - map: { name: heap, size: 3 pages }
  - touch: heap

expect:
  - opens: { used: true }
    all: { leader: absent }
  - samples: { ip: touch }
    each: event
    groups: 2
    count: 3
  - attr: {}
    all: { sample_id_all: true }

known_bug:
  bug: perf-record-weak-group-drops-features
  expect:
    - attr: {}
      all: { sample_id_all: false }
