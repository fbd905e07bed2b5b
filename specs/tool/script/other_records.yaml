about: Each --show option adds its own kind of record among the samples, with the fields of that record.
use: shared.yaml

recorder: >-
  perf record --no-bpf-event -e page-faults/name=faults/u -c 1 -d -k monotonic --switch-events -- <workload>
readers:
  plain: perf script -F comm,pid,tid,misc,time,addr --ns
  tasks: perf script -F comm,pid,tid,misc,time,addr --ns --show-task-events
  maps: perf script -F comm,pid,tid,misc,time,addr --ns --show-mmap-events
  switches: perf script -F comm,pid,tid,misc,time,addr --ns --show-switch-events
  rounds: perf script -F comm,pid,tid,misc,time,addr --ns --show-round-events
  losses: perf script -F comm,pid,tid,misc,time,addr --ns --show-lost-events
  header: sh -c '<perf> script -F addr --header'
  header_only: sh -c '<perf> script -F addr --header-only'

workload:
  - map: { name: heap, size: 3 pages }
  - map: { <<: $code, name: text, file: lib, offset: 3 pages, size: 2 pages }
  - map: { name: table, file: numbers, offset: 1 page, size: 1 page, prot: r, shared: true }
  - rename: boss
  - thread:
      name: worker
      steps:
        - store: heap
        - fork: { name: child, steps: [rename: kid, store: heap+1 page] }
  - wait: worker
  - mark: awake
  - sleep: { for: 1ms }
  - store: heap+2 pages

expect:
  - { printed: { by: [plain, losses] }, all: { type: SAMPLE } }
  - { printed: tasks, all: { type: [SAMPLE, COMM, FORK, EXIT] }, increasing: time }
  - { printed: maps, all: { type: [SAMPLE, MMAP, MMAP2] }, increasing: time }
  - { printed: switches, all: { type: [SAMPLE, SWITCH] }, increasing: time }
  - { printed: { by: tasks, type: SAMPLE }, agrees: true }
  - { printed: { by: maps, type: SAMPLE }, agrees: true }
  - { printed: { by: switches, type: SAMPLE }, agrees: true }
  - { printed: { by: rounds, line: PERF_RECORD_FINISHED_ROUND } }
  - printed: { by: tasks, type: [COMM, FORK, EXIT], comm: [boss, kid], task: [worker, child] }
    sequence:
      - { type: FORK, task: worker, ppid: main, ptid: main }
      - { type: FORK, task: child, ppid: main, ptid: worker }
      - { type: COMM, task: child, comm: kid }
      - { type: EXIT, task: child, comm: kid }
      - { type: EXIT, task: worker, comm: boss }
  - { records: { type: FORK, task: child }, name: forked }
  - { printed: { by: tasks, type: FORK, task: child }, is: { time: forked.first.sample_id.time } }
  - printed: { by: maps, type: MMAP2, addr: [heap, text, table] }
    all: { task: main }
    sequence:
      - { addr: heap+0, len: 3 pages, filename: //anon, misc: UM, line: "*]: rw-p *" }
      - { addr: text+0, len: 2 pages, pgoff: 3 pages, filename: lib, misc: U, line: "*]: r-xp *" }
      - { addr: table+0, len: 1 page, pgoff: 1 page, filename: numbers, misc: UM, line: "*]: r--s *" }
  - { records: { type: SWITCH, switch_out: false }, name: ins }
  - { records: { type: SWITCH, switch_out: true, switch_out_preempt: false }, name: outs }
  - { records: { type: SWITCH, switch_out_preempt: true }, name: preemptions, count: ">= 0" }
  - { printed: { by: switches, details: IN }, count: ins.count, none: { misc: "S*" } }
  - { printed: { by: switches, details: OUT }, count: outs.count, all: { misc: S } }
  - { printed: { by: switches, details: OUT preempt, misc: Sp }, count: preemptions.count }
  - { samples: faults, name: own }
  - { printed: { by: header, line: { not: "#*" } }, count: own.count }
  - { printed: header_only, all: { line: "#*" } }
  - { printed: { by: [header, header_only], line: "# event : name = faults,*" }, count: 2 }
