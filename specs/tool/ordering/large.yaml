about: Records stay whole and in order when a CPU has written megabytes, which perf reads in many pieces.
requires: [two_cpus]

matrix:
  form:
    compressed: { options: -z }
    folder: { options: --threads }

# A copy of the stack makes each sample large. After each, the workload waits at a mark until perf is idle,
# because an older perf can copy a record twice if the ring grows meanwhile.
recorder: >-
  perf record --no-bpf-event -e page-faults/name=faults/u -c 1 -d -k monotonic --call-graph dwarf,60000
  ${form.options} -p <main>
readers:
  lines: perf script -F comm,tid,time,addr --ns
  top: perf report -n --sort comm,symbol -g none --no-children --max-stack 1

definitions:
  - &fault [migrate: 0, touch: heap, advise: { region: heap, advice: dontneed }]
  - &one [migrate: 1, rename: one, *fault]
  - &two [migrate: 1, rename: two, *fault]

workload:
  - map: { name: heap, size: 1 page }
  - [*one, mark: m1, *two, mark: m2, *one, mark: m3, *two, mark: m4]
  - [*one, mark: m5, *two, mark: m6, *one, mark: m7, *two, mark: m8]
  - [*one, mark: m9, *two, mark: m10, *one, mark: m11, *two, mark: m12]
  - [*one, mark: m13, *two, mark: m14, *one, mark: m15, *two, mark: m16]
  - [*one, mark: m17, *two, mark: m18, *one, mark: m19, *two, mark: m20]
  - [*one, mark: m21, *two, mark: m22, *one, mark: m23, *two, mark: m24]
  - [*one, mark: m25, *two, mark: m26, *one, mark: m27, *two, mark: m28]
  - [*one, mark: m29, *two, mark: m30, *one, mark: m31, *two, mark: m32]
  - [*one, mark: m33, *two, mark: m34, *one, mark: m35, *two, mark: m36]
  - [*one, mark: m37, *two, mark: m38, *one, mark: m39, *two, mark: m40]

expect:
  - printed: { by: lines, addr: heap }
    count: 40
    cycle: [{ comm: one }, { comm: two }]
  - { printed: lines, increasing: time, agrees: true }
  - { printed: { by: top, symbol: touch }, count: 2, all: { samples: 20 } }
