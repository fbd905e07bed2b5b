about: A sample that carries the values of a whole group comes out of perf inject once.

recorder: >-
  perf record --no-bpf-event -e {minor-faults/name=faults/u,page-faults/name=again/u}:S -c 1 --per-thread -t <main>
readers:
  plain: perf inject -i perf.data -o plain.data
  ids: perf inject -b -i perf.data -o ids.data
  piped: sh -c '<perf> inject -b -i perf.data > ids.pipe'
  plain_stats: perf report --stats -i plain.data
  ids_stats: perf report --stats -i ids.data
  piped_stats: perf report --stats -i ids.pipe
  lines: perf script -i ids.data -F event,period,ip,sym

workload:
  - map: { name: heap, size: 7 pages }
  - touch: heap

expect:
  - printed: { type: SAMPLE, event: absent, records: present }
    count: 3
    all: { records: 7 }
  - printed: lines
    agrees: true
    count: 14
