about: perf keeps many tasks, names, files and overlapping mappings apart, in whatever order they come and go.
use: ../ordering/shared.yaml

# A script writes these records, whose numbers make each of perf's tables grow several times.
recorder:
  run: [sh, -c, $writer]
  env:
    RECORDS: |
      time=1 seed=1
      at() { what=$1 time=$((time + 1)); shift; $what $time "$@"; }
      random() { seed=$((seed * 75 % 65537)) number=$((seed % $1)); }
      probe() { page=0; while [ $page -lt 100 ]; do at sample $1 $1 $((page * 4096 + $2)); page=$((page + 1)); done; }
      cover() { random $3; pages=$((number + 1)); random 90; at map $1 $1 $((number * 4096)) $2 $((pages * 4096)); }
      at comm 10 10 parent
      for i in $(seq 70); do at map 10 10 $((i * 37 % 71 * 4096)) /first$i; done
      at fork 20 20 10 10
      for i in $(seq 25); do cover 10 /parent$i 3; cover 20 /child$i 8; done
      probe 10 0; probe 20 4095
      # The ids of these threads differ by multiples of 256.
      for i in $(seq 40); do at fork 10 $((i * 256)) 10 10; at comm 10 $((i * 256)) name$((i * 7 % 41)); done
      for i in $(seq 1 2 40); do at sample 10 $((i * 256)) 4096; at leave 10 $((i * 256)); done
      for i in $(seq 2 2 40); do
        at sample 10 $((i * 256)) 4096; at comm 10 $((i * 256)) name$i; at sample 10 $((i * 256)) 8192
      done
readers:
  lines: perf script -i <input> -F comm,pid,tid,ip,dso
  top: perf report -i <input> -n --sort comm

expect:
  - { printed: lines, count: 260, agrees: true }
  - { printed: top, count: 41, distinct: comm, first: { comm: parent, samples: 200 } }
  - { printed: { by: top, samples: 2 }, count: 20 }
