about: Functions at the same place in two files stay apart as callers, in callchains and in Children.

# On AArch64 a term takes the place of -g, which would bring in the bug of callchains/leaf_caller.yaml.
per_arch:
  x86_64: { option: -g, term: "" }
  aarch64: { option: "", term: ",call-graph=fp" }

recorder: perf record --no-bpf-event -e minor-faults/name=faults${arch.term}/u -c 1 ${arch.option} -p <main>
readers:
  chains: perf report --no-children -s comm -g folded,0,caller,count
  # Some versions of perf die if they cannot start this program, so the case skips without it.
  line_finder: addr2line --version
  by_address: perf report --no-children -s comm -g folded,0,caller,address,count
  children: perf report -s sym -g none
  files: perf report -s dso -g none

definitions:
  - &code { offset: 1 page, size: 1 page, code: true, populate: true }
setup:
  - map: { name: heap, size: 64 pages }
  - map: { <<: *code, name: one, file: libone, symbols: { start: enter, left: frame1, leaf: touch } }
  - map: { <<: *code, name: two, file: libtwo, symbols: { start: enter, right: frame1, leaf: touch } }
workload:
  - touch: { region: heap, size: 3 pages, in: one, depth: 1 }
  - touch: { region: heap+16 pages, size: 11 pages, in: two, depth: 1 }
  - touch: { region: heap+32 pages, size: 4 pages, in: one }
  - touch: { region: heap+48 pages, size: 2 pages, in: two }

expect:
  - printed: { by: chains, folded: true }
    sequence:
      - { samples: 11, callchain_symbols: [start, right, leaf] }
      - { samples: 4, callchain_symbols: [start, leaf] }
      - { samples: 3, callchain_symbols: [start, left, leaf] }
      - { samples: 2, callchain_symbols: [start, leaf] }
  - printed: { by: by_address, folded: true }
    sequence: [samples: 11, samples: 4, samples: 3, samples: 2]
  - printed: { by: children, symbol: [start, left, right] }
    sequence: [children: 6500, { symbol: right, children: 5500 }, children: 3500, { symbol: left, children: 1500 }]
  - printed: files
    sequence: [{ dso: libtwo, children: 6500 }, { dso: libone, children: 3500 }]
