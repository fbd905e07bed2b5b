about: The memory keys go by the data address of each sample, even if addresses are gigabytes apart.
requires: ["linux:5.11"]

recorder: >-
  perf record --no-bpf-event -e minor-faults/name=faults/u -c 1 -d --data-page-size --code-page-size -p <main>
readers:
  address: perf report --mem-mode -F symbol_daddr,sample -s symbol_daddr
  object: perf report --mem-mode -n -s dso_daddr
  lines: perf report --mem-mode -n -s dcacheline
  code: perf report --mem-mode -n -s sym,code_page_size
  usual: perf report --mem-mode -n

setup:
  - map: { name: wide, size: 8G, prot: r }
  - map: { name: table, file: data, size: 16 pages }
workload:
  - load: wide+4G
  - load: wide+3G
  - load: wide
  - advise: { region: wide, size: 1 page, advice: dontneed }
  - load: wide+8
  - advise: { region: wide, size: 1 page, advice: dontneed }
  - load: wide+8
  - advise: { region: wide, size: 1 page, advice: dontneed }
  - load: wide+512
  - load: wide+7G
  - touch: { region: table, size: 3 pages }

expect:
  - printed: { by: address, addr: wide }
    sequence:
      - { addr: wide+0, samples: 1 }
      - { addr: wide+8, samples: 2 }
      - { addr: wide+512, samples: 1 }
      - { addr: wide+3G, samples: 1 }
      - { addr: wide+4G, samples: 1 }
      - { addr: wide+7G, samples: 1 }
  - printed: object
    sequence: [samples: 7, { addr_file: data, samples: 3 }]
  - printed: lines
    sequence: [samples: 3, { samples: 1, times: 7 }]
  - printed: code
    agrees: true
    sequence: [{ symbol: load, samples: 7 }, { symbol: touch, samples: 3 }]
  - printed: usual
    agrees: true
    count: 9
