about: When perf record splits a weak group that the kernel refuses, the events keep their other settings.

# The kernel refuses a pinned member.
recorder: perf record --no-bpf-event -c 1 -e '{minor-faults/name=lead/,faults/name=member/D}:uW' -- <workload>

workload:
  - map: { name: heap, size: 12K }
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

# evsel__open() takes the refusal for an old kernel's, and turns off one feature after another before the group is
# split. If another event was opened first, no reader accepts the file.
known_bug:
  link: https://git.kernel.org/pub/scm/linux/kernel/git/torvalds/linux.git/tree/tools/perf/util/evsel.c?h=v6.12
  on: { perf: "<7.3" }
  expect:
    - attr: {}
      all: { sample_id_all: false }
