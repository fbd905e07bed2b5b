about: Samples are merged by just the sort keys, and the rows come in order of overhead.
use: shared.yaml
snapshot: { printed: usual }

recorder: perf record --no-bpf-event -e minor-faults/name=faults/u -c 1 -p <main>
readers:
  usual: perf report -n --show-total-period
  comm: perf report -n -s comm
  pid: perf report -n -s pid
  dso: perf report -n -s dso
  symbol: perf report -n -s symbol
  symbol_dso: perf report -n -s sym,dso
  dso_comm: perf report -n -s dso,comm
  comm_symbol: perf report -n -s comm,sym
  added: perf report -n -s +pid
  verbose: perf report -n -v -s dso,sym
  by_name: perf report -F comm,sample,overhead -s comm
  by_samples: perf report -F period,dso -s sample,dso
  sizes: perf report -n -s symbol_size
  separator: sh -c '<perf> report --stdio -q -t o -F sample,comm -s sample,comm'
  nested: sh -c '<perf> report --stdio -q --hierarchy -s comm,dso'
  stats: perf report --stats
  more_fields: perf report -F +period -s dso

setup: $files
workload: $hundred

expect:
  - samples: faults
    count: 100
  - printed: { by: [usual, comm, pid, dso, symbol, symbol_dso, dso_comm, comm_symbol, added, verbose] }
    each: by
    groups: 10
    all: { event: faults, total: 100, overhead: samples * 100, children: absent }
    sum: { samples: 100 }
    following: { samples: "<= previous.samples" }
  - printed: usual
    agrees: true
    all: { period: samples, cpumode: user }
    sequence:
      - { samples: 27, comm: other, dso: libtwo, symbol: common }
      - { samples: 20, comm: main, dso: workload, symbol: touch }
      - { samples: 17, comm: worker, dso: libone, symbol: common }
      - { samples: 13, comm: main, dso: libone, symbol: common }
      - { samples: 11, comm: worker, dso: libtwo, symbol: common }
      - { samples: 6, comm: worker, dso: libtwo, symbol: only_two }
      - { samples: 4, comm: worker, dso: libone, symbol: "[unknown]" }
      - { samples: 2, comm: main, dso: libone, symbol: only_one }
  - printed: comm
    sequence: [{ samples: 38, comm: worker }, { samples: 35, comm: main }, { samples: 27, comm: other }]
  - printed: pid
    sequence:
      - { samples: 35, task: main, line: "*:main" }
      - { samples: 27, task: child, line: "*:other" }
      - { samples: 20, task: second, line: "*:worker" }
      - { samples: 18, task: first, line: "*:worker" }
  - printed: dso
    sequence: [{ samples: 44, dso: libtwo }, { samples: 36, dso: libone }, { samples: 20, dso: workload }]
  # Symbols of two files stay apart even if they have the same name and address.
  - printed: { by: [symbol, symbol_dso, verbose] }
    each: by
    sequence:
      - { samples: 38, symbol: common, dso: [absent, libtwo] }
      - { samples: 30, symbol: common, dso: [absent, libone] }
      - { samples: 20, symbol: touch }
      - { samples: 6, symbol: only_two }
      - { samples: 4, symbol: "[unknown]" }
      - { samples: 2, symbol: only_one }
  - printed: dso_comm
    sequence:
      - { samples: 27, dso: libtwo, comm: other }
      - { samples: 21, dso: libone, comm: worker }
      - { samples: 20, dso: workload, comm: main }
      - { samples: 17, dso: libtwo, comm: worker }
      - { samples: 15, dso: libone, comm: main }
  - printed: comm_symbol
    count: 8
  - printed: added
    agrees: true
    count: 9
  - printed: by_name
    sequence: [{ comm: main, samples: 35 }, { comm: other, samples: 27 }, { comm: worker, samples: 38 }]
  - printed: { by: [by_samples, more_fields] }
    each: by
    sequence: [{ period: 44, dso: libtwo }, { period: 36, dso: libone }, { period: 20, dso: workload }]
  - printed: { by: sizes, line: "* 128*" }
    sum: { samples: 96 }
  # A dot replaces the separator within a name.
  - printed: separator
    sequence: [line: "38*ow.rker", line: "35*omain", line: "27*o.ther"]
  - printed: nested
    count: 8
    first: { line: "38.00% *worker" }
  - printed: { by: stats, type: SAMPLE }
    sequence: [{ event: absent, records: 100 }, { event: faults, records: 100 }]
