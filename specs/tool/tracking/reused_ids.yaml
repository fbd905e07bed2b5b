about: A task that gets the id of an earlier one has nothing of that task, even if the record of its exit is missing.
use: ../ordering/shared.yaml

# A workload cannot choose its ids, so a script writes these records.
recorder:
  run: [sh, -c, $writer]
  env:
    RECORDS: |
      comm 1 10 10 mother; map 2 10 10 0x1000 /mother
      comm 3 20 20 father; map 4 20 20 0x2000 /father
      fork 5 30 30 10 10; sample 6 30 30 0x1000; sample 7 30 30 0x2000; leave 8 30 30
      fork 9 30 30 20 20; sample 10 30 30 0x1000; sample 11 30 30 0x2000
      # No exit comes before this fork.
      fork 12 30 30 10 10; sample 13 30 30 0x1000; sample 14 30 30 0x2000
      # The id becomes that of a thread in another process.
      fork 15 20 30 20 20; sample 16 20 30 0x1000; sample 17 20 30 0x2000
      # The parent has that id too, but is in a third process of which nothing is known.
      fork 18 50 50 40 30; sample 19 50 50 0x2000
readers:
  lines: perf script -i <input> -F comm,ip,dso
  top: perf report -i <input> -n --sort comm,dso
  chosen: perf script -i <input> -F comm,ip,dso --dsos father

expect:
  - printed: lines
    sequence:
      - { comm: mother, dso: /mother }
      - { comm: mother, dso: "[unknown]" }
      - { comm: father, dso: "[unknown]" }
      - { comm: father, dso: /father }
      - { comm: mother, dso: /mother }
      - { comm: mother, dso: "[unknown]" }
      - { comm: father, dso: "[unknown]" }
      - { comm: father, dso: /father }
      - { comm: ":50", dso: "[unknown]" }
  - { printed: { by: top, comm: [mother, father] }, count: 4, all: { samples: 2 } }
  # A sample without a mapping is in no file.
  - { printed: chosen, count: 2, all: { dso: /father } }
